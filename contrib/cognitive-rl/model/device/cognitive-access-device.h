// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-channel-sensor.h"
#include "ns3/cognitive-histogram.h"
#include "ns3/cognitive-iot.h"
#include "ns3/cognitive-net-device.h"
#include "ns3/event-id.h"
#include "ns3/nstime.h"

#include <deque>

namespace ns3::cognitive
{

/// All that a pair learns from one slot.
struct AccessResult
{
    int32_t channel = NO_CHANNEL; ///< The channel that it sensed.
    bool sensedIdle = false;      ///< If set, it transmitted.
    bool acknowledged = false;
};

/**
 * One end of a secondary pair. In each slot the transmitter switches to a channel, senses it, and
 * if it is idle sends as many queued bits as fit. The block is acknowledged if its SINR never fell
 * below SinrThresholdDb, and is retransmitted otherwise. A packet may span several blocks.
 *
 * Idealized: the receiver is always on the transmitter's channel, and acknowledgements are
 * instantaneous and error-free. ARP, group-addressed frames and the reverse direction use the ideal
 * link.
 */
class AccessNetDevice : public CognitiveNetDevice
{
  public:
    /// The transmitter's packet statistics: sent = delivered + dropped + GetQueueLength.
    struct Stats
    {
        uint64_t sent = 0;
        uint64_t delivered = 0;
        uint64_t dropped = 0;
        uint64_t retransmissions = 0; ///< Blocks that repeated unacknowledged bits.
        uint64_t channelSwitches = 0;
        double deliveredBits = 0;
        LogHistogram delayS;
    };

    using BlockCallback = void (*)(uint32_t channel, double minSinr, bool acknowledged);

    static TypeId GetTypeId();
    explicit AccessNetDevice(bool transmits);

    /// Pairs this installed transmitter with an installed receiver on the same OfdmaChannel.
    /// @param random The detector's stream.
    void Connect(const Ptr<AccessNetDevice>& receiver,
                 Nanos slotLength,
                 const SensorConfig& sensor,
                 const Random& random);

    /// The pair's own link with its two devices, so that routing sees one subnet per pair.
    Ptr<Channel> GetChannel() const override
    {
        return m_link;
    }

    /// Joins or leaves from the next slot on. A disabled pair keeps its queue.
    void SetEnabled(bool isEnabled)
    {
        m_isEnabled = isEnabled;
    }

    bool IsEnabled() const
    {
        return m_isEnabled;
    }

    uint32_t GetQueueLength() const
    {
        return static_cast<uint32_t>(m_queue.size());
    }

    uint32_t GetQueueCapacity() const
    {
        return m_queueCapacity;
    }

    const Stats& GetStats() const
    {
        return m_stats;
    }

    /// Starts a slot on `channel`. With NO_CHANNEL or an empty queue, the pair does nothing in it.
    void StartSlot(int32_t channel);
    /// Call it one slot length after StartSlot.
    AccessResult FinishSlot();

  private:
    enum class Phase
    {
        IDLE,
        SENSING,
        TRANSMITTING
    };

    struct QueuedFrame
    {
        Frame frame;
        Nanos arrival;
        uint64_t remainingBits;
        uint32_t failureCount = 0; ///< Consecutive unacknowledged blocks that it headed.
    };

    void DoDispose() override;
    bool Route(const Frame& frame) override;
    void DeliverFromIdealLink(const Frame& frame) override;
    void StartSensing();
    void FinishSensing();
    void StartTransmission();
    void FinishTransmission();
    void DeliverBlock();
    void EnterPhase(Phase phase);
    void UpdateMeasurement();
    double MeasureSensorSnr() const;

    Time m_switchingDelay;
    double m_txPowerDbm = 0;
    double m_sinrThresholdDb = 0;
    uint32_t m_queueCapacity = 0;
    uint32_t m_maxRetransmissions = 0;

    bool m_transmits;
    bool m_isEnabled = true;
    Ptr<AccessNetDevice> m_peer;
    Ptr<Channel> m_link;
    Ptr<OfdmaPhy> m_sensorPhy;
    std::optional<ChannelSensor> m_sensor;
    Random m_random{0};
    std::deque<QueuedFrame> m_queue;
    Stats m_stats;

    Nanos m_slotLength = 0;
    Nanos m_slotEnd = 0;
    Grant m_grant; ///< Its channel is the one that the radio is tuned to.
    AccessResult m_result;
    uint64_t m_blockBits = 0;
    EventId m_phaseEvent;

    Phase m_phase = Phase::IDLE;
    Nanos m_measurementTime = 0;
    double m_measurement =
        0; ///< Since m_measurementTime: the sensor's SNR, or the receiver's SINR.
    double m_snrIntegral = 0; ///< Over the sensing time, in s.
    double m_minSinr = 0;
    TracedCallback<uint32_t, double, bool> m_blockTrace;
};

} // namespace ns3::cognitive
