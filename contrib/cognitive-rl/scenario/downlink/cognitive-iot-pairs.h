// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-cell-radios.h"
#include "ns3/cognitive-content-site.h"
#include "ns3/cognitive-interference-budget.h"
#include "ns3/cognitive-interference-meter.h"
#include "ns3/cognitive-observation.h"
#include "ns3/cognitive-outcome.h"
#include "ns3/cognitive-slicing-setup.h"

namespace ns3::cognitive
{

/// Since the episode's start: initial + harvested = spent + spilled + level.
struct EnergyAccount
{
    double harvestedJ = 0;
    double spentJ = 0;
    double spilledJ = 0;
    double levelJ = 0;
};

/// The IoT pairs' part of a SlicingCell's slot. A pair transmits first and then harvests.
class IotPairs
{
  public:
    /// Terminals of a pair's transmitter.
    enum Terminal : uint32_t
    {
        RECEIVER,
        PARTNER
    };

    struct State
    {
        ContentSite content;
        uint32_t partner = PairObservation::NO_PARTNER;
        EnergyAccount energy{};
        std::vector<Grant> grants{}; ///< In the current phase.
        Nanos sendingEnd = 0;        ///< Within the slot.
        double drawW = 0;            ///< Power consumption while transmitting.
        TraceCursor harvestTrace{};
        double replayedW = 0;             ///< From that trace, in this slot.
        std::array<double, 2> ratesBps{}; ///< Current rate per terminal.
    };

    /// Adds the pairs to the observation.
    IotPairs(const SlicingSetup& setup, const Episode& episode, Observation& observation);

    uint32_t Size() const
    {
        return static_cast<uint32_t>(m_states.size());
    }

    const State& operator[](uint32_t pair) const
    {
        return m_states[pair];
    }

    /// Copies the gains to each pair's receiver, and the interference there.
    static void CopyGains(const RadioMedium& medium,
                          const CellRadios& radios,
                          const InterferenceMeter& meter,
                          Observation& observation);

    /// Copies the gains from each pair to the other receivers, and those to its harvester.
    static void CopyCrossGains(const RadioMedium& medium,
                               const CellRadios& radios,
                               Observation& observation);

    /// Sets the pairs' loads on the interference budget, for the sensed occupancy.
    static void CopyLimits(const RadioMedium& medium,
                           const CellRadios& radios,
                           const InterferenceBudget& budget,
                           Observation& observation);

    /// After the guard: updates the caches, draws the requests and prepares the grants.
    /// @param busy The true occupancy per channel.
    /// @param blockErrors The slot's stream for block errors.
    void Admit(const Observation& observation,
               const Decision& decision,
               const std::vector<uint8_t>& busy,
               const Random& blockErrors,
               Outcome& outcome);

    /// Activates the grants of the pairs that transmit at `offset` ns into the slot.
    void EnterPhase(Nanos offset);
    void Measure(const RadioMedium& medium,
                 const CellRadios& radios,
                 double remainingFraction,
                 Outcome& outcome);
    void Finish(uint32_t pair, const EnergyAccount& energy, IotOutcome& outcome);

    /// Writes the last slot's requests and the battery levels to the observation.
    void UpdateObservation(const Outcome& last, Observation& observation) const;

  private:
    std::vector<State> m_states;
    std::vector<std::vector<Grant>> m_planned;
    Nanos m_sensingEnd;
    bool m_hasContent;
    std::shared_ptr<const HarvestTrace> m_harvest;
};

} // namespace ns3::cognitive
