// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-reward-bound.h"

#include "ns3/cognitive-assignment.h"
#include "ns3/cognitive-slot-level.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <ranges>

namespace ns3::cognitive
{

namespace
{

/// The served ratio of each link if every state takes the assignment with the highest price sum.
std::vector<double>
ComputeServedRatios(const FluidProblem& problem, const std::vector<double>& prices)
{
    const size_t channelCount = problem.channelCount;
    const size_t rowCount = prices.size() * problem.channelsPerLink;
    std::vector<double> served(prices.size());
    std::vector<double> values(rowCount * channelCount);
    for (const FluidProblem::State& state : problem.states)
    {
        for (size_t row = 0; row < rowCount; ++row)
        {
            const size_t link = row % prices.size();
            for (size_t k = 0; k < channelCount; ++k)
            {
                values[row * channelCount + k] =
                    prices[link] * state.ratios[link * channelCount + k];
            }
        }
        for (const auto [row, k] :
             std::views::enumerate(SolveAssignment(values, rowCount, channelCount)))
        {
            const size_t link = row % prices.size();
            served[link] += k < 0 ? 0 : state.probability * state.ratios[link * channelCount + k];
        }
    }
    return served;
}

/// The hit ratio of a cache that holds the most popular files; 1 on a trace or with unequal sizes.
double
GetMaxHitRatio(const PairSetup& pairs)
{
    double cached = 0;
    double total = 0;
    for (uint32_t rank = 1;
         !pairs.node.replaysRequests && !pairs.node.fileBytes && rank <= pairs.node.ownFiles;
         ++rank)
    {
        total += std::pow(rank, -pairs.ownSkew);
        cached = rank <= pairs.node.cacheSize ? total : cached;
    }
    return total > 0 ? cached / total : 1;
}

/// Collects one cell's relaxation from its observations.
class CellRelaxation
{
  public:
    explicit CellRelaxation(const SlicingSetup& setup)
        : m_setup(setup),
          m_directionCount(setup.uplink.IsScheduled() ? 2 : 1),
          m_profiles(m_directionCount * setup.layout.sus.size()),
          m_peakBps(m_profiles.size()),
          m_pairs(setup.layout.pairs.size())
    {
    }

    /// @param isStatic Whether the gains are the same in all slots.
    void AddSlot(const SlicingCell& cell, bool isStatic)
    {
        const Observation& sensed = cell.GetObservation();
        std::vector<uint8_t> key = sensed.busy;
        key.append_range(cell.GetBusy());
        key.push_back(sensed.isUplink ? 1 : 0);
        const size_t index = isStatic
                                 ? m_stateIndices.try_emplace(key, m_states.size()).first->second
                                 : m_states.size();
        if (index == m_states.size())
        {
            // After a false alarm the power limit applies, but the PBS does not interfere.
            Observation observation = sensed;
            for (const auto& [busy, isReal] : std::views::zip(observation.busy, cell.GetBusy()))
            {
                busy &= isReal;
            }
            AddState(observation);
        }
        ++m_states[index].probability;
        ++m_slotCount;
        for (size_t i = 0; i < m_pairs.size(); ++i)
        {
            m_pairs[i].harvestSumW += GetMaxHarvestW(sensed.pairs[i], cell.GetBusy());
        }
    }

    double ComputeBound(uint64_t evaluationSlots) const
    {
        const double hitRatio = GetMaxHitRatio(m_setup.pairs);
        const bool hasPairs = !m_pairs.empty() && m_setup.pairs.node.requestsPerSecond > 0;
        std::map<Role, uint32_t> counts;
        for (const UserProfile& profile :
             m_profiles | std::views::filter(&UserProfile::GetOfferedBps))
        {
            ++counts[profile.role];
        }
        FluidProblem problem{m_setup.cell.band.channels,
                             std::min(m_setup.cell.channelsPerSu, m_setup.cell.band.channels),
                             {},
                             m_states};
        for (FluidProblem::State& state : problem.states)
        {
            state.probability /= static_cast<double>(m_slotCount);
        }
        for (size_t link = 0; link < m_profiles.size(); ++link)
        {
            const UserProfile& profile = m_profiles[link];
            problem.links.push_back(
                {profile.GetOfferedBps() > 0 ? Share(1, counts[profile.role]) : 0,
                 GetFeasibleRatio(profile, problem.channelsPerLink * m_peakBps[link])});
        }
        // The cost stays a fraction of the evaluation's.
        const uint64_t maxStepCount = std::min<uint64_t>(300, 3 + evaluationSlots / 30);
        const double sum = ComputeFluidBound(problem, maxStepCount) +
                           (hasPairs ? ComputePairRatio(hitRatio, evaluationSlots) : 0);
        return Share(sum, counts.size() + (hasPairs ? 1 : 0)) -
               (hasPairs ? m_setup.cell.backhaulWeight * (1 - hitRatio) : 0);
    }

  private:
    struct PairLimits
    {
        double maxBps = 0;
        double maxBitsPerJ = 0;
        double harvestSumW = 0;
    };

    /// The ratio of packets that can meet the deadline and the minimum rate at `peakBps`.
    static double GetFeasibleRatio(const UserProfile& profile, double peakBps)
    {
        const double spareBytes = peakBps * profile.deadlineS / 8 - profile.packetBytes;
        const double ratio =
            std::erfc(-spareBytes / (std::numbers::sqrt2 * std::max(profile.sigmaBytes, 1e-9))) / 2;
        return peakBps >= profile.minRateBps ? ratio : 0;
    }

    double GetMaxHarvestW(const PairObservation& pair, const std::vector<uint8_t>& busy) const
    {
        double maxGain = 0;
        double primaryW = 0;
        for (uint32_t k = 0; k < busy.size(); ++k)
        {
            maxGain = std::max(maxGain, pair.harvestFromCbs[k]);
            primaryW += busy[k] * m_setup.cell.primaryPowerW * pair.harvestFromPbs[k];
        }
        return pair.node.conversion.ComputeStoredW(primaryW + maxGain * m_setup.cell.maxPowerW);
    }

    void AddState(const Observation& observation)
    {
        const Band& band = observation.cell.band;
        const uint32_t channelCount = observation.Channels();
        std::vector<double>& ratios = m_states.emplace_back().ratios;
        ratios.resize(m_profiles.size() * channelCount);
        for (uint32_t su = 0; su < observation.Users(); ++su)
        {
            const size_t link = su + (observation.isUplink ? observation.Users() : 0);
            m_profiles[link] = observation.sus[su].profile;
            for (uint32_t k = 0; k < channelCount; ++k)
            {
                const double sinr = std::min(observation.cell.maxPowerW, observation.capW[k]) *
                                    observation.SinrPerWatt(su, k);
                ratios[link * channelCount + k] =
                    Share(band.RateBps(sinr), m_profiles[link].GetOfferedBps());
                // While transmitting, and without a block error.
                m_peakBps[link] =
                    std::max(m_peakBps[link],
                             band.rateModel
                                 ? band.channelHz * band.rateModel->Choose(sinr, band.blockSymbols)
                                 : band.GetShannonBps(sinr));
            }
        }
        for (size_t i = 0; i < m_pairs.size(); ++i)
        {
            UpdatePairLimits(observation.pairs[i], m_pairs[i]);
        }
    }

    /// On its best channel, without interference.
    void UpdatePairLimits(const PairObservation& pair, PairLimits& limits) const
    {
        constexpr int POWER_LEVELS = 100;
        constexpr double LEVEL_RATIO = 0.9;
        const Band& band = m_setup.cell.band;
        double gain = 0;
        for (uint32_t k = 0; k < band.channels; ++k)
        {
            gain = std::max(gain, pair.gain[k]);
        }
        double powerW = pair.node.maxPowerW;
        for (int level = 0; level < POWER_LEVELS; ++level, powerW *= LEVEL_RATIO)
        {
            // A level's rate at the next level's power bounds all powers between them.
            const double rateBps = band.RateBps(powerW * gain / band.noiseW);
            limits.maxBps = std::max(limits.maxBps, rateBps);
            limits.maxBitsPerJ = std::max(
                limits.maxBitsPerJ,
                rateBps / (band.dataFraction * (LEVEL_RATIO * powerW + pair.node.circuitW)));
        }
    }

    double ComputePairRatio(double hitRatio, uint64_t evaluationSlots) const
    {
        const PairSetup& pairs = m_setup.pairs;
        const double initialW = pairs.batteryStartFraction * pairs.node.batteryMaxJ /
                                (static_cast<double>(evaluationSlots) * m_setup.cell.slotS);
        double sum = 0;
        for (const PairLimits& limits : m_pairs)
        {
            const double powerW =
                initialW + m_setup.cell.band.dataFraction * Share(limits.harvestSumW, m_slotCount);
            const double rateBps = pairs.traces.harvest
                                       ? limits.maxBps
                                       : std::min(limits.maxBps, powerW * limits.maxBitsPerJ);
            // With unequal sizes, the smallest files could be served first.
            sum += pairs.node.fileBytes ? hitRatio
                                        : std::min(hitRatio, rateBps / pairs.node.GetOfferedBps());
        }
        return Share(sum, m_pairs.size());
    }

    const SlicingSetup& m_setup;
    size_t m_directionCount;
    std::vector<UserProfile> m_profiles; ///< The downlinks, and then the uplinks.
    std::vector<double> m_peakBps;
    std::vector<PairLimits> m_pairs;
    std::vector<FluidProblem::State> m_states; ///< With slot counts as probabilities.
    std::map<std::vector<uint8_t>, size_t> m_stateIndices;
    uint64_t m_slotCount = 0;
};

} // namespace

double
ComputeFluidBound(const FluidProblem& problem, uint64_t maxStepCount)
{
    // Any prices give a valid bound, so a large problem takes fewer steps.
    constexpr double MAX_OPERATIONS = 2e7;
    const double size =
        static_cast<double>(problem.links.size()) * problem.channelsPerLink * problem.channelCount;
    const double operations =
        static_cast<double>(problem.states.size()) * size * std::sqrt(size) / 2;
    const auto stepCount = static_cast<int>(
        std::min(static_cast<double>(maxStepCount), Share(MAX_OPERATIONS, operations)));
    std::vector<double> prices;
    double bound = 0; // At prices of 0.
    for (const FluidProblem::Link& link : problem.links)
    {
        prices.push_back(link.weight / 2);
        bound += link.weight * link.maxRatio;
    }
    for (int step = 0; step < stepCount; ++step)
    {
        const std::vector<double> served = ComputeServedRatios(problem, prices);
        double dual = 0;
        for (const auto& [link, price, ratio] : std::views::zip(problem.links, prices, served))
        {
            dual += (link.weight - price) * link.maxRatio + price * ratio;
            const double gradient = std::clamp(ratio - link.maxRatio, -1.0, 1.0);
            price =
                std::min(link.weight, price * std::exp(-2 * gradient / std::pow(step + 1, 0.7)));
        }
        bound = std::min(bound, dual);
    }
    return bound;
}

double
ComputeRewardBound(const SlicingSetup& setup, uint64_t slotCount)
{
    constexpr uint64_t MAX_SLOTS = 10000;
    constexpr uint64_t SAMPLE_COUNT = 200;
    SlicingSetup ideal = setup;
    ideal.knowledge = {};
    ideal.targetBlockError = 0;
    ideal.pairs.historyS = 0;
    SlotLevelCell cells(ideal, Scoring::QUEUES);
    std::vector<CellRelaxation> relaxations(setup.cellCount, CellRelaxation(setup));
    // Few states recur if the gains are static and the PUs are few. Otherwise slots are sampled.
    const bool isStatic = !setup.fading && !setup.movement && setup.cell.band.channels <= 8;
    const uint64_t slots = std::min(slotCount, MAX_SLOTS);
    Random random(0);
    for (uint64_t slot = 0; slot < slots; ++slot)
    {
        const Decision silence(cells.Observe());
        const bool isSampled =
            isStatic || slot == 0 || random.Uniform() < Share(SAMPLE_COUNT, slots);
        for (uint32_t i = 0; i < setup.cellCount; ++i)
        {
            if (isSampled)
            {
                relaxations[i].AddSlot(cells.GetCell(i), isStatic);
            }
            if (i > 0)
            {
                cells.Admit(i, silence);
            }
        }
        cells.Step(silence);
    }
    double sum = 0;
    for (const CellRelaxation& relaxation : relaxations)
    {
        sum += relaxation.ComputeBound(slotCount);
    }
    return sum / setup.cellCount;
}

} // namespace ns3::cognitive
