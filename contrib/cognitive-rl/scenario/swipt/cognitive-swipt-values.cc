// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-swipt-values.h"

#include "ns3/cognitive-error.h"
#include "ns3/cognitive-guard.h"

#include <algorithm>
#include <boost/random/sobol.hpp>

namespace ns3::cognitive
{

namespace
{

constexpr double MAX_STATES = 40000;

double
CountStates(const SwiptSetup& setup)
{
    return (setup.node.episodeSlots - setup.busySlots + 1.0) * (setup.busySlots + 1.0);
}

} // namespace

bool
SwiptValues::CanSolve(const SwiptSetup& setup)
{
    return CountStates(setup) <= MAX_STATES;
}

SwiptValues::SwiptValues(const SwiptSetup& setup, const SwiptChoices& choices)
    : m_node(setup.node),
      m_slotS(setup.cell.slotS),
      m_busySlots(setup.busySlots)
{
    if (!CanSolve(setup))
    {
        throw Error("--slots and --busySlots: the solver needs (idle slots + 1) x (busy slots + 1) "
                    "to be at most {:g}",
                    MAX_STATES);
    }
    SampleHarvests(setup);
    // Long episodes and fine grids use fewer samples, which limits the run time to seconds.
    const double work = CountStates(setup) * static_cast<double>(choices.GetActions().size());
    uint32_t samples = 512;
    while (samples > 64 && work * samples > 4e7)
    {
        samples /= 2;
    }
    // Where feasible, levels are multiples of the energy quantum, at which the value is
    // discontinuous.
    const double maxReachableJ =
        std::min(m_node.batteryMaxJ,
                 setup.batteryStartJ + m_node.episodeSlots * m_harvestsJ[1].back());
    const double quantumJ = m_node.rho.step * m_node.powerW.step * m_slotS;
    const double roughStepJ = std::max(maxReachableJ, 1e-15) / (work * samples > 4e7 ? 250 : 750);
    m_stepJ = quantumJ > roughStepJ / 4 ? quantumJ * std::ceil(roughStepJ / quantumJ) : roughStepJ;
    m_levels = static_cast<uint32_t>(std::ceil(maxReachableJ / m_stepJ - 1e-9)) + 2;

    const Rewards idleRewards = SampleRewards(setup, choices, false, samples / 4);
    const Rewards busyRewards = SampleRewards(setup, choices, true, samples);
    for (uint32_t idle = 0; idle <= m_node.episodeSlots - m_busySlots; ++idle)
    {
        for (uint32_t busy = 0; busy <= m_busySlots; ++busy)
        {
            std::vector<float> values(m_levels);
            const auto addCase = [&](uint32_t left, const Rewards& rewards, bool isBusy) {
                if (left == 0)
                {
                    return;
                }
                const std::vector<float> best = MaximizeOverActions(choices,
                                                                    rewards,
                                                                    idle - (isBusy ? 0 : 1),
                                                                    busy - (isBusy ? 1 : 0),
                                                                    isBusy);
                for (uint32_t level = 0; level < m_levels; ++level)
                {
                    values[level] += static_cast<float>(Share(left, idle + busy)) * best[level];
                }
            };
            addCase(idle, idleRewards, false);
            addCase(busy, busyRewards, true);
            m_values.push_back(std::move(values));
        }
    }
}

void
SwiptValues::SampleHarvests(const SwiptSetup& setup)
{
    constexpr int SUBSAMPLES = 16;
    const int samples = setup.harvestsRf ? 64 : 24;
    const double meanRfW =
        setup.cell.primaryPowerW * setup.GetMeanGain(SwiptNode::PRIMARY_TX, SwiptNode::IOT_TX);
    for (const bool busy : {false, true})
    {
        for (int i = 0; i < samples; ++i)
        {
            // Each sample is the mean of an equiprobable stratum, which preserves the exponential's
            // tail.
            double sumW = 0;
            for (int j = 0; j < SUBSAMPLES; ++j)
            {
                const double u = (i + (j + 0.5) / SUBSAMPLES) / samples;
                sumW += setup.conversion.ComputeStoredW(setup.harvestsRf
                                                            ? -std::log1p(-u) * (busy ? meanRfW : 0)
                                                            : u * setup.ambientMaxW);
            }
            m_harvestsJ[busy ? 1 : 0].push_back(m_slotS * sumW / SUBSAMPLES);
        }
    }
}

SwiptValues::Rewards
SwiptValues::SampleRewards(const SwiptSetup& setup,
                           const SwiptChoices& choices,
                           bool busy,
                           uint32_t samples) const
{
    const double own = setup.GetMeanGain(SwiptNode::IOT_TX, SwiptNode::IOT_RX);
    const double fromPrimary = setup.GetMeanGain(SwiptNode::PRIMARY_TX, SwiptNode::IOT_RX);
    const double toPrimary = setup.GetMeanGain(SwiptNode::IOT_TX, SwiptNode::PRIMARY_RX);
    boost::random::sobol points(3);
    Rewards rewards(samples);
    std::vector<SwiptChoices::Value> values;
    IotObservation iot;
    iot.node = m_node;
    for (uint32_t i = 0; i < samples; ++i)
    {
        // Boost omits Sobol's first point, the origin. Half a step centers each point in its
        // cell.
        const auto fade = [&] {
            return -std::log1p(-(i > 0 ? std::ldexp(static_cast<double>(points()), -64) : 0) -
                               0.5 / samples);
        };
        iot.gain = own * fade();
        iot.gainFromPrimary = fromPrimary * fade();
        iot.gainToPrimary = toPrimary * fade();
        choices.Evaluate(iot, busy, true, values);
        for (const SwiptChoices::Value& value : values)
        {
            rewards[i].push_back(static_cast<float>(value.reward));
        }
    }
    return rewards;
}

std::vector<float>
SwiptValues::MaximizeOverActions(const SwiptChoices& choices,
                                 const Rewards& rewards,
                                 uint32_t idleLeft,
                                 uint32_t busyLeft,
                                 bool busy) const
{
    std::vector<std::vector<float>> afterHarvest;
    for (const double rho : choices.GetRhos())
    {
        std::vector<float>& row = afterHarvest.emplace_back(m_levels);
        for (uint32_t level = 0; level < m_levels; ++level)
        {
            row[level] = static_cast<float>(
                GetValueAfterHarvest(idleLeft, busyLeft, level * m_stepJ, rho, busy));
        }
    }
    const auto& actions = choices.GetActions();
    std::vector<float> futures(actions.size() * m_levels, -std::numeric_limits<float>::infinity());
    for (size_t a = 0; a < actions.size(); ++a)
    {
        for (uint32_t level = 0; level < m_levels; ++level)
        {
            if (const double batteryJ = level * m_stepJ;
                CanAfford(m_node, batteryJ, actions[a].spentJ, busy))
            {
                futures[a * m_levels + level] = static_cast<float>(
                    Interpolate(afterHarvest[actions[a].rhoIndex], batteryJ - actions[a].spentJ));
            }
        }
    }

    std::vector<float> mean(m_levels);
    std::vector<float> best(m_levels);
    for (const std::vector<float>& sample : rewards)
    {
        std::ranges::fill(best, -std::numeric_limits<float>::infinity());
        for (size_t a = 0; a < actions.size(); ++a)
        {
            const float reward = sample[a];
            const float* future = &futures[a * m_levels];
            for (size_t level = 0; level < best.size(); ++level)
            {
                best[level] = std::max(best[level], reward + future[level]);
            }
        }
        for (size_t level = 0; level < best.size(); ++level)
        {
            mean[level] += best[level] / static_cast<float>(rewards.size());
        }
    }
    return mean;
}

double
SwiptValues::Interpolate(const std::vector<float>& values, double batteryJ) const
{
    const double position =
        std::clamp(std::min(batteryJ, m_node.batteryMaxJ) / m_stepJ, 0.0, m_levels - 1.000001);
    const auto index = static_cast<uint32_t>(position);
    return values[index] + (position - index) * (values[index + 1] - values[index]);
}

double
SwiptValues::GetValue(uint32_t idleLeft, uint32_t busyLeft, double batteryJ) const
{
    return Interpolate(m_values[idleLeft * (m_busySlots + 1) + busyLeft], batteryJ);
}

double
SwiptValues::GetValueAfterHarvest(uint32_t idleLeft,
                                  uint32_t busyLeft,
                                  double batteryJ,
                                  double rho,
                                  bool harvestIsInBusySlot) const
{
    const std::vector<double>& harvestsJ = m_harvestsJ[harvestIsInBusySlot ? 1 : 0];
    double sum = 0;
    for (const double harvestJ : harvestsJ)
    {
        sum += GetValue(idleLeft, busyLeft, batteryJ + rho * harvestJ);
    }
    return sum / static_cast<double>(harvestsJ.size());
}

} // namespace ns3::cognitive
