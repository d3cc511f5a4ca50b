// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/cognitive-feature-scales.h"
#include "ns3/cognitive-guard.h"
#include "ns3/cognitive-swipt-scenario.h"

#include <ranges>

namespace ns3::cognitive
{

namespace
{

class SwiptCodec : public VectorCodec
{
  public:
    std::unique_ptr<VectorCodec> Clone() const override
    {
        return std::make_unique<SwiptCodec>(*this);
    }

    std::vector<std::string> GetObservationNames(const Observation& /*observation*/) const override
    {
        return {"time", "busy_so_far", "busy", "battery", "last_harvest", "snr", "inr", "cap"};
    }

    std::vector<std::string> GetActionNames(const Observation& observation) const override
    {
        auto names = m_isJoint ? std::vector<std::string>{"rho_power", "cooperate"}
                               : std::vector<std::string>{"rho", "cooperate", "power"};
        AppendNames(names, "file", observation.iot[0].node.Files(), {"score"});
        return names;
    }

    void Encode(const Observation& observation, std::vector<float>& values) override
    {
        const CellParameters& cell = observation.cell;
        const IotObservation& iot = observation.iot[0];
        const double maxPowerW = iot.node.powerW.maxValue;
        m_busyCount += observation.busy[0];
        values = {ClampRatio(static_cast<double>(observation.slot), iot.node.episodeSlots),
                  ClampRatio(m_busyCount, iot.node.episodeSlots),
                  static_cast<float>(observation.busy[0]),
                  ClampRatio(iot.batteryJ, maxPowerW * cell.slotS, LIMIT),
                  ClampRatio(iot.lastHarvestW, maxPowerW, LIMIT),
                  ScaleToLog(maxPowerW * iot.gain / cell.band.noiseW),
                  ScaleToLog(cell.primaryPowerW * iot.gainFromPrimary / cell.band.noiseW),
                  ScaleToLog(iot.node.interferenceLimitW > 0 ? iot.GetCapW() / maxPowerW : 0)};
    }

    Decision Decode(const Observation& observation, std::span<const float> actions) override
    {
        Decision decision(observation);
        const IotParameters& node = observation.iot[0].node;
        IotDecision& iot = decision.iot[0];
        iot.cooperate = actions[1] > 0;
        if (m_isJoint)
        {
            const std::vector<Choice>& choices = GetChoices(node);
            const Choice& choice = choices[ToChoice(actions[0], choices.size())];
            iot.rho = choice.rho;
            iot.powerW = choice.powerW;
        }
        else
        {
            iot.rho = ToUnitInterval(actions[0]);
            iot.powerW = node.powerW.maxValue * ToUnitInterval(actions[2]);
        }
        RankFiles(actions.last(node.Files()), iot.cache);
        return decision;
    }

    void Configure(const SpaceOptions& options) override
    {
        VectorCodec::Configure(options);
        m_isJoint = options.mode != ActionMode::CONTINUOUS;
    }

    std::vector<uint32_t> GetChoiceCounts(const Observation& observation) const override
    {
        std::vector<uint32_t> counts = VectorCodec::GetChoiceCounts(observation);
        counts[0] = m_isJoint ? GetChoices(observation.iot[0].node).size() : 0;
        counts[1] = 2;
        return counts;
    }

    void MaskChoices(const Observation& observation,
                     std::span<const std::span<uint8_t>> masks) const override
    {
        const IotObservation& iot = observation.iot[0];
        for (const auto& [mask, choice] : std::views::zip(masks[0], GetChoices(iot.node)))
        {
            const double spentJ = (1 - choice.rho) * choice.powerW * observation.cell.slotS;
            mask = CanAfford(iot.node, iot.batteryJ, spentJ, observation.busy[0] != 0) ? 1 : 0;
        }
    }

    std::vector<std::string> GetMetricNames(const Observation& /*observation*/) const override
    {
        return {"rate", "chr", "pcr", "refused", "spent_j", "harvested_j", "battery_j"};
    }

    void AppendMetrics(const Observation& /*observation*/,
                       const Outcome& outcome,
                       std::vector<double>& metrics) const override
    {
        const IotOutcome& iot = outcome.iot[0];
        metrics.insert(metrics.end(),
                       {iot.rate,
                        iot.ownHitRatio,
                        iot.primaryHitRatio,
                        iot.refused ? 1.0 : 0.0,
                        iot.spentJ,
                        iot.harvestedJ,
                        iot.batteryJ});
    }

  private:
    struct Choice
    {
        double rho;
        double powerW;
    };

    /// The pairs of grid values. The first only harvests, and stands for all that send nothing.
    const std::vector<Choice>& GetChoices(const IotParameters& node) const
    {
        constexpr uint32_t MAX_GRID_VALUES = 21;
        if (m_choices.empty())
        {
            m_choices.push_back({node.rho.GetMaxValue(), 0});
            const std::vector<double> powersW = node.powerW.Values(MAX_GRID_VALUES);
            for (const double rho : node.rho.Values(MAX_GRID_VALUES))
            {
                for (const double powerW : powersW)
                {
                    if (rho < 1 && powerW > 0)
                    {
                        m_choices.push_back({rho, powerW});
                    }
                }
            }
        }
        return m_choices;
    }

    /// Whether rho and the power are one action, so that a mask can express the battery's limit.
    bool m_isJoint = false;
    mutable std::vector<Choice> m_choices; ///< Created on first use.
    uint32_t m_busyCount = 0;
};

} // namespace

std::unique_ptr<VectorCodec>
CreateSwiptCodec()
{
    return std::make_unique<SwiptCodec>();
}

} // namespace ns3::cognitive
