// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-cell-observer.h"
#include "ns3/cognitive-iot-pairs.h"
#include "ns3/cognitive-observation.h"
#include "ns3/cognitive-outcome.h"
#include "ns3/cognitive-slicing-setup.h"

#include <optional>

namespace ns3::cognitive
{

/**
 * The steps of one slot, which both levels call in the same order: Observe, Admit, then for each
 * phase EnterPhase, transmit the grants and Measure (again at each change of interference), and
 * Finish.
 *
 * A phase is an interval in which no transmission starts or stops. A slot without a sensing time
 * and IoT pairs has one phase.
 */
class SlicingCell
{
  public:
    /// The link budget of a channel's PU in this slot.
    struct PrimaryLink
    {
        double signalW = 0;
        double floorW = 0;      ///< Noise and foreign power.
        double stationW = 0;    ///< Interference from the CBS, or from its terminals.
        double otherCellsW = 0; ///< The peak interference from the other cells.
    };

    /// Times are relative to the start of the slot.
    struct Phase
    {
        Nanos start;
        Nanos end;
        bool startsData; ///< Whether it is the first phase after sensing.
        bool isLast;
        bool changesPrimary; ///< Whether the PBS's grants can differ from the previous phase's.
    };

    SlicingCell(const SlicingSetup& setup, const Episode& episode, CellRadios radios);

    /// Starts the next slot and its sensing time, with the PBS's grants. Call it before Observe if
    /// there are signals for MeasureSensing.
    void StartSensing(const RadioMedium& medium);

    /// Samples the sensors at `elapsed` ns into the sensing time.
    void MeasureSensing(const RadioMedium& medium, Nanos elapsed)
    {
        m_observer.GetSensor().MeasureOtherPower(medium, elapsed);
    }

    /// Starts the next slot, unless StartSensing has. `queues` is empty, or has one entry per SU,
    /// two per pair, and one per uplink.
    const Observation& Observe(const RadioMedium& medium, const std::vector<QueueState>& queues);

    /// Enforces the constraints on a decision, and prepares its grants.
    void Admit(const Decision& decision);

    /// Advances to the slot's next phase, and selects its grants.
    Phase EnterPhase();

    /// Computes the rates that apply from the fraction `elapsedFraction` of the slot on.
    void Measure(const RadioMedium& medium, double elapsedFraction);

    /// Ends the slot. `energy` has one entry per pair.
    const Outcome& Finish(const std::vector<EnergyAccount>& energy);

    /// The PBS's grants for an occupancy, at `powerW` per channel.
    static void AppendPrimaryGrants(const PuChannelMap& map,
                                    const std::vector<uint8_t>& busy,
                                    double powerW,
                                    std::vector<Grant>& grants);

    const std::vector<Grant>& GetPrimaryGrants() const
    {
        return m_primaryGrants;
    }

    const std::vector<Grant>& GetSecondaryGrants() const
    {
        return m_secondaryGrants;
    }

    const IotPairs& GetPairs() const
    {
        return m_pairs;
    }

    /// Per SU, the rate in bit/s at the last Measure.
    const std::vector<double>& GetRates() const
    {
        return m_ratesBps;
    }

    const Observation& GetObservation() const
    {
        return m_observation;
    }

    const Outcome& GetOutcome() const
    {
        return m_outcome;
    }

    /// The true occupancy per channel; the observation has the sensed one.
    const std::vector<uint8_t>& GetBusy() const
    {
        return m_activity.GetBusy();
    }

    const SpectrumSensor& GetSensor() const
    {
        return m_observer.GetSensor();
    }

    const CellRadios& GetRadios() const
    {
        return m_radios;
    }

    /// A foreign PU's peak INR while it received a signal in this slot, and its limit. Both are
    /// linear.
    struct ForeignInr
    {
        double inr = NAN; ///< NaN if it received none.
        double limit = 0;
    };

    const std::vector<ForeignInr>& GetForeignInrs() const
    {
        return m_foreignInrs;
    }

    /// Per grant of this slot, the SUs' and then one per pair.
    enum class BlockState : uint8_t
    {
        NOT_SENT,
        DELIVERED,
        LOST
    };

    const std::vector<BlockState>& GetBlocks() const
    {
        return m_blocks;
    }

    /// One per channel; none in a cell without PUs.
    const std::vector<PrimaryLink>& GetPrimaryLinks() const
    {
        return m_primaryLinks;
    }

  private:
    void AdvanceSlot();
    void PlanGrants(const Decision& decision);
    void LimitTerminalPowers();
    void MeasureBlock(size_t index, const Grant& grant, double rateBps);
    void MeasurePrimaryUsers(const RadioMedium& medium);
    void MeasureForeignPus(const RadioMedium& medium);
    void GrantPrimaryUsers();

    ActivityProcess m_activity;
    CellRadios m_radios;
    Random m_random;
    CellObserver m_observer;
    UplinkSetup m_uplink;
    Nanos m_sensingEnd;
    Nanos m_slotLength;
    uint64_t m_nextSlot = 0;
    bool m_isSensing = false;
    bool m_isDataPhase = false;
    bool m_hasMeasuredData = false;
    Observation m_observation;
    Outcome m_outcome;
    IotPairs m_pairs;
    std::vector<PrimaryLink> m_primaryLinks;
    Nanos m_phaseEnd = 0;
    std::vector<Grant> m_planned; ///< The CBS's grants, which are transmitted after sensing.
    std::vector<Grant> m_primaryGrants;
    std::vector<Grant> m_secondaryGrants;
    /// Per secondary grant, its channel's version and its rate in bit/s at the last Measure.
    std::vector<std::pair<uint64_t, double>> m_grantRates;
    std::vector<double> m_ratesBps;
    std::vector<BlockState> m_blocks;
    std::vector<ForeignInr> m_foreignInrs;
    std::vector<double> m_powersW;
};

} // namespace ns3::cognitive
