// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/cognitive-feature-scales.h"
#include "ns3/cognitive-lfu-placement.h"
#include "ns3/cognitive-max-weight.h"
#include "ns3/cognitive-slicing-scenario.h"
#include "ns3/cognitive-slicing-score.h"

#include <numbers>
#include <optional>
#include <utility>

namespace ns3::cognitive
{

namespace
{

double
GetBandMean(const PerChannel& values, uint32_t channels)
{
    double sum = 0;
    for (uint32_t k = 0; k < channels; ++k)
    {
        sum += values[k];
    }
    return sum / channels;
}

class DownlinkCodec : public VectorCodec
{
  public:
    std::unique_ptr<VectorCodec> Clone() const override
    {
        return std::make_unique<DownlinkCodec>(*this);
    }

    std::vector<std::string> GetObservationNames(const Observation& observation) const override
    {
        std::vector<std::string> names;
        AppendNames(names, "channel", observation.Channels(), {"busy", "cap"});
        AppendNames(names,
                    "su",
                    observation.Users(),
                    {"snr", "inr", "is_urllc", "backlog", "head_age"});
        AppendNames(names,
                    "iot",
                    observation.pairs.size(),
                    {"snr", "inr", "battery", "backlog", "head_age", "pu_waits"});
        const auto appendLink = [&](const std::string& link) {
            AppendNames(names, link + "_channel", observation.Channels(), {"sinr"});
        };
        for (size_t i = 0; HasFading(observation) && i < observation.Users(); ++i)
        {
            appendLink(std::format("su{}", i));
        }
        for (size_t i = 0; HasFading(observation) && i < observation.pairs.size(); ++i)
        {
            appendLink(std::format("iot{}", i));
        }
        AppendFileNames(observation, "popularity", names);
        return names;
    }

    std::vector<std::string> GetActionNames(const Observation& observation) const override
    {
        std::vector<std::string> names;
        if (m_options.mode == ActionMode::WEIGHTS)
        {
            AppendNames(names, "su", observation.Users(), {"priority"});
            AppendNames(names, "iot", observation.pairs.size(), {"priority"});
        }
        else
        {
            AppendNames(names, "su", observation.Users(), {"channel", "power"});
            AppendNames(names,
                        "iot",
                        observation.pairs.size(),
                        {"channel", "power", "rho", "overlay"});
            for (uint32_t grant = 1; grant < CountGrants(observation); ++grant)
            {
                AppendNames(names,
                            "su",
                            observation.Users(),
                            {std::format("channel{}", grant).c_str(),
                             std::format("power{}", grant).c_str()});
            }
        }
        AppendFileNames(observation, "score", names);
        return names;
    }

    void Encode(const Observation& observation, std::vector<float>& values) override
    {
        const CellParameters& cell = observation.cell;
        values.clear();
        if (std::exchange(m_gainVersion, observation.gainVersion) != observation.gainVersion)
        {
            const auto encodeSnr = [&](double powerW, const PerChannel& gain) {
                return ScaleToLog(powerW * GetBandMean(gain, observation.Channels()) /
                                  cell.band.noiseW);
            };
            m_gains.clear();
            for (const SuObservation& su : observation.sus)
            {
                m_gains.insert(m_gains.end(),
                               {encodeSnr(cell.maxPowerW, su.gain),
                                encodeSnr(cell.primaryPowerW, su.primaryGain)});
            }
            for (const PairObservation& pair : observation.pairs)
            {
                m_gains.insert(m_gains.end(),
                               {encodeSnr(pair.node.maxPowerW, pair.gain),
                                encodeSnr(cell.primaryPowerW, pair.gainFromPbs)});
            }
        }
        for (uint32_t k = 0; k < observation.Channels(); ++k)
        {
            values.insert(values.end(),
                          {static_cast<float>(observation.busy[k]),
                           observation.capW[k] < cell.maxPowerW
                               ? ScaleToLog(observation.capW[k] / cell.maxPowerW)
                               : 0});
        }
        const double unitBits = cell.band.channelHz * cell.slotS;
        const float* gains = m_gains.data();
        for (const SuObservation& su : observation.sus)
        {
            values.insert(values.end(),
                          {gains[0],
                           gains[1],
                           su.profile.role == Role::URLLC ? 1.0F : 0.0F,
                           ApplySoftsign(su.queue.bits / unitBits),
                           ClampRatio(su.queue.headAgeS, su.profile.deadlineS, 2)});
            gains += 2;
        }
        for (const PairObservation& pair : observation.pairs)
        {
            values.insert(values.end(),
                          {gains[0],
                           gains[1],
                           ClampRatio(pair.batteryJ, pair.node.batteryMaxJ),
                           ApplySoftsign(pair.queue.bits / unitBits),
                           ClampRatio(pair.queue.headAgeS, pair.node.deadlineS, 2),
                           pair.primaryQueue.packets > 0 ? 1.0F : 0.0F});
            gains += 2;
        }
        if (HasFading(observation))
        {
            EncodeChannelSinrs(observation, values);
        }
        if (m_options.hasCacheActions)
        {
            EncodePopularities(observation, values);
        }
    }

    Decision Decode(const Observation& observation, std::span<const float> actions) override
    {
        Decision decision = m_options.mode == ActionMode::WEIGHTS
                                ? DecodePriorities(observation, actions)
                                : DecodeGrants(observation, actions);
        if (!m_options.hasCacheActions)
        {
            m_caches.Place(observation, decision);
            return decision;
        }
        for (size_t i = observation.pairs.size(); i-- > 0;)
        {
            const auto scores = actions.last(observation.pairs[i].node.Files());
            RankFiles(scores, decision.iot[i].cache);
            decision.iot[i].cache.resize(
                std::ranges::count_if(scores, [](float score) { return score > 0; }));
            actions = actions.first(actions.size() - scores.size());
        }
        return decision;
    }

    void Configure(const SpaceOptions& options) override
    {
        m_options = options;
    }

    std::vector<uint32_t> GetChoiceCounts(const Observation& observation) const override
    {
        std::vector<uint32_t> counts = VectorCodec::GetChoiceCounts(observation);
        if (m_options.mode != ActionMode::WEIGHTS)
        {
            ForEachSuGrant(observation, [&](uint32_t /*su*/, size_t index) {
                counts[index] = observation.Channels() + 1;
            });
            for (size_t i = 0; i < observation.pairs.size(); ++i)
            {
                counts[GetPairIndex(observation, i)] = observation.Channels() + 1;
                counts[GetPairIndex(observation, i) + 3] = 2;
            }
        }
        return counts;
    }

    /// A link without data has only the first choice of each action, and overlay needs a hit of
    /// the PU.
    void MaskChoices(const Observation& observation,
                     std::span<const std::span<uint8_t>> masks) const override
    {
        const auto keepFirstChoices = [&](size_t first, size_t count) {
            for (const std::span<uint8_t> mask : masks.subspan(first, count))
            {
                std::ranges::fill(mask | std::views::drop(1), 0);
            }
        };
        ForEachSuGrant(observation, [&](uint32_t su, size_t index) {
            keepFirstChoices(index, observation.IsBacklogged(su) ? 0 : 2);
        });
        for (size_t i = 0; i < observation.pairs.size(); ++i)
        {
            if (const PairObservation& pair = observation.pairs[i]; pair.primaryQueue.packets == 0)
            {
                keepFirstChoices(GetPairIndex(observation, i), pair.queue.packets == 0 ? 3 : 0);
                keepFirstChoices(GetPairIndex(observation, i) + 3, 1);
            }
        }
    }

    std::vector<std::string> GetMetricNames(const Observation& /*observation*/) const override
    {
        return {"spectral_efficiency", "qoe", "power_w", "backlog_bits"};
    }

    void AppendMetrics(const Observation& observation,
                       const Outcome& outcome,
                       std::vector<double>& metrics) const override
    {
        const Score score =
            observation.hasQueues ? ScoreOnQueues(observation, outcome) : outcome.score;
        double backlogBits = 0;
        for (const SuObservation& su : observation.sus)
        {
            backlogBits += su.queue.bits;
        }
        metrics.insert(metrics.end(),
                       {score.spectralEfficiency,
                        score.qoe,
                        std::ranges::fold_left(outcome.channelPowerW, 0.0, std::plus()),
                        backlogBits});
    }

  private:
    bool HasFading(const Observation& observation) const
    {
        const auto isFlat = [](const auto& link) { return link.gain.IsFlat(); };
        return !m_options.isLegacy &&
               !(std::ranges::all_of(observation.sus | std::views::take(1), isFlat) &&
                 std::ranges::all_of(observation.pairs | std::views::take(1), isFlat));
    }

    uint32_t CountGrants(const Observation& observation) const
    {
        return m_options.isLegacy
                   ? 1
                   : std::min(observation.cell.channelsPerSu, observation.Channels());
    }

    /// @return The index of a pair's first action.
    static size_t GetPairIndex(const Observation& observation, size_t pair)
    {
        return 2 * observation.sus.size() + 4 * pair;
    }

    /// Calls visit(su, index) with the index of each grant's channel action. Its power follows. The
    /// additional grants come after the pairs' actions.
    template <typename Visit>
    void ForEachSuGrant(const Observation& observation, Visit visit) const
    {
        size_t index = 0;
        for (uint32_t grant = 0; grant < CountGrants(observation); ++grant)
        {
            for (uint32_t su = 0; su < observation.Users(); ++su, index += 2)
            {
                visit(su, index);
            }
            index += grant == 0 ? 4 * observation.pairs.size() : 0;
        }
    }

    void AppendFileNames(const Observation& observation,
                         const char* suffix,
                         std::vector<std::string>& names) const
    {
        if (m_options.hasCacheActions && observation.pairs.empty())
        {
            throw Error("cache actions need IoT pairs, and this scenario has none");
        }
        for (size_t i = 0; m_options.hasCacheActions && i < observation.pairs.size(); ++i)
        {
            AppendNames(names,
                        std::format("iot{}_file", i),
                        observation.pairs[i].node.Files(),
                        {suffix});
        }
    }

    /// Each link's SINR per channel at its highest power, with the PBS's interference.
    static void EncodeChannelSinrs(const Observation& observation, std::vector<float>& values)
    {
        const CellParameters& cell = observation.cell;
        for (uint32_t su = 0; su < observation.Users(); ++su)
        {
            for (uint32_t k = 0; k < observation.Channels(); ++k)
            {
                values.push_back(ScaleToLog(cell.maxPowerW * observation.SinrPerWatt(su, k)));
            }
        }
        for (const PairObservation& pair : observation.pairs)
        {
            for (uint32_t k = 0; k < observation.Channels(); ++k)
            {
                values.push_back(ScaleToLog(
                    ComputeSinr(pair.node.maxPowerW * pair.gain[k],
                                observation.busy[k] * cell.primaryPowerW * pair.gainFromPbs[k],
                                pair.foreignW[k],
                                cell.band.noiseW)));
            }
        }
    }

    /// Each file's requests in this episode, over those of the pair's most requested file.
    void EncodePopularities(const Observation& observation, std::vector<float>& values)
    {
        m_requestCounts.resize(observation.pairs.size());
        for (const auto& [pair, counts] : std::views::zip(observation.pairs, m_requestCounts))
        {
            counts.resize(pair.node.Files());
            for (const FileId file : pair.requests)
            {
                ++counts[file];
            }
            const double maxCount = std::ranges::max(counts);
            for (const double count : counts)
            {
                values.push_back(ClampRatio(count, maxCount));
            }
        }
    }

    Decision DecodeGrants(const Observation& observation, std::span<const float> actions) const
    {
        Decision decision(observation);
        ForEachSuGrant(observation, [&](uint32_t su, size_t index) {
            const int32_t channel = DecodeChannel(actions[index], observation.Channels());
            if (channel != NO_CHANNEL)
            {
                decision.Add(
                    su,
                    {channel, DecodePowerW(actions[index + 1], observation.cell.maxPowerW)});
            }
        });
        for (size_t i = 0; i < observation.pairs.size(); ++i)
        {
            const auto own = actions.subspan(GetPairIndex(observation, i));
            decision.iot[i] = {ToUnitInterval(own[2]),
                               own[3] > 0,
                               DecodePowerW(own[1], observation.pairs[i].node.maxPowerW),
                               {},
                               DecodeChannel(own[0], observation.Channels())};
        }
        return decision;
    }

    /// An action a multiplies its link's weights by 10^a.
    Decision DecodePriorities(const Observation& observation, std::span<const float> actions)
    {
        if (!m_maxWeight)
        {
            m_maxWeight.emplace(observation.cell.usesCellReward);
        }
        std::vector<double> priorities(observation.Users() + observation.pairs.size());
        for (const auto& [priority, action] : std::views::zip(priorities, actions))
        {
            priority = std::pow(10, 2 * ToUnitInterval(action) - 1);
        }
        return m_maxWeight->Decide(observation, priorities);
    }

    /// Equal bins: the first for no channel, then one per channel.
    static int32_t DecodeChannel(float action, uint32_t channels)
    {
        return static_cast<int32_t>(ToChoice(action, channels + 1)) - 1;
    }

    /// Covers the 40 dB below `maxW`.
    static double DecodePowerW(float action, double maxW)
    {
        return maxW * std::exp(4 * std::numbers::ln10 * (ToUnitInterval(action) - 1));
    }

    SpaceOptions m_options;
    uint64_t m_gainVersion = 0;
    std::vector<float> m_gains; ///< Two per SU and then per pair, cached until the gains change.
    LfuPlacement m_caches;
    std::vector<std::vector<double>> m_requestCounts; ///< Per pair and file.
    std::optional<MaxWeight> m_maxWeight;
};

} // namespace

std::unique_ptr<VectorCodec>
CreateDownlinkCodec()
{
    return std::make_unique<DownlinkCodec>();
}

} // namespace ns3::cognitive
