// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-access-device.h"

#include "ns3/cognitive-attribute-builder.h"
#include "ns3/cognitive-log.h"
#include "ns3/cognitive-protocol-numbers.h"
#include "ns3/cognitive-subnet-channel.h"
#include "ns3/simulator.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace ns3::cognitive
{

COGNITIVE_LOG_DEFINE(AccessNetDevice);
NS_OBJECT_ENSURE_REGISTERED(AccessNetDevice);

TypeId
AccessNetDevice::GetTypeId()
{
    using Self = AccessNetDevice;
    static TypeId tid =
        TypeId(AttributeBuilder<Self>(MakeTypeId<Self, CognitiveNetDevice>("AccessNetDevice"))
                   .Add("SwitchingDelay",
                        "Time to tune to another channel, before sensing",
                        TimeValue(Time()),
                        MakeTimeAccessor(&Self::m_switchingDelay),
                        MakeTimeChecker(Time(), Seconds(10)))
                   .AddDouble("TxPowerDbm",
                              "Transmit power in dBm",
                              {20, -50, 60},
                              &Self::m_txPowerDbm)
                   .AddDouble("SinrThresholdDb",
                              "Minimum SINR in dB of an acknowledged block; the data rate is the "
                              "band's at this SINR",
                              {10, -20, 60},
                              &Self::m_sinrThresholdDb)
                   .AddInteger("QueuePackets",
                               "Queue capacity in packets",
                               {100, 1, 100000},
                               &Self::m_queueCapacity)
                   .AddInteger(
                       "MaxRetransmissions",
                       "Consecutive retransmissions after which the head-of-line packet is dropped",
                       {7, 0, 1000000},
                       &Self::m_maxRetransmissions))
            .AddTraceSource("Block",
                            "A transmission ended: its channel, its minimum linear SINR, and "
                            "whether it was acknowledged",
                            MakeTraceSourceAccessor(&Self::m_blockTrace),
                            "ns3::cognitive::AccessNetDevice::BlockCallback");
    return tid;
}

AccessNetDevice::AccessNetDevice(bool transmits)
    : CognitiveNetDevice(transmits),
      m_transmits(transmits)
{
}

void
AccessNetDevice::DoDispose()
{
    if (m_sensorPhy)
    {
        m_sensorPhy->Dispose();
    }
    m_phase = Phase::IDLE;
    m_peer = nullptr;
    m_link = nullptr;
    m_queue.clear();
    CognitiveNetDevice::DoDispose();
}

void
AccessNetDevice::Connect(const Ptr<AccessNetDevice>& receiver,
                         Nanos slotLength,
                         const SensorConfig& sensor,
                         const Random& random)
{
    const Ptr<OfdmaChannel> channel = GetPhy()->GetChannel();
    if (!channel || receiver->GetPhy()->GetChannel() != channel || !m_transmits ||
        receiver->m_transmits || m_peer || receiver->m_peer)
    {
        throw Error("AccessNetDevice::Connect requires an unpaired transmitter and receiver that "
                    "are installed on one channel");
    }
    if (m_switchingDelay.GetNanoSeconds() + ToNanos(sensor.seconds) >= slotLength)
    {
        throw Error("--switchingDelay ({:g} s) plus --sensingTime ({:g} s) must be shorter than "
                    "the slot ({:g} s)",
                    m_switchingDelay.GetSeconds(),
                    sensor.seconds,
                    ToSeconds(slotLength));
    }
    m_sensor.emplace(sensor, channel->GetMedium().GetBand().channelHz);
    m_peer = receiver;
    receiver->m_peer = this;
    const auto link = CreateObject<SubnetChannel>();
    link->Add(this);
    link->Add(receiver);
    m_link = receiver->m_link = link;
    m_slotLength = slotLength;
    m_random = random;
    m_sensorPhy = CreateObject<OfdmaPhy>(false);
    m_sensorPhy->SetDevice(this);
    m_sensorPhy->SetChannel(channel);
    channel->AddListener([this] { UpdateMeasurement(); });
}

bool
AccessNetDevice::Route(const Frame& frame)
{
    if (!m_peer ||
        (!frame.to.IsGroup() && frame.to != Mac48Address::ConvertFrom(m_peer->GetAddress())))
    {
        Drop(frame);
        return false;
    }
    if (!m_transmits || frame.to.IsGroup() || frame.protocol == ETHERTYPE_OF_ARP)
    {
        return SendOnIdealLink(frame);
    }
    ++m_stats.sent;
    if (m_queue.size() >= m_queueCapacity)
    {
        ++m_stats.dropped;
        Drop(frame);
        return false;
    }
    m_queue.push_back(
        {frame, Now().GetNanoSeconds(), uint64_t{8} * std::max(frame.packet->GetSize(), 1U)});
    return true;
}

void
AccessNetDevice::DeliverFromIdealLink(const Frame& frame)
{
    m_peer->Deliver(frame);
}

void
AccessNetDevice::StartSlot(int32_t channel)
{
    if (!m_sensor)
    {
        throw Error("AccessNetDevice::StartSlot requires a connected transmitter");
    }
    m_result = {};
    if (channel == NO_CHANNEL || m_queue.empty())
    {
        return;
    }
    const auto index = static_cast<uint32_t>(channel);
    if (index >= GetPhy()->GetChannel()->GetMedium().GetBand().channels)
    {
        throw Error("AccessNetDevice::StartSlot: the band has no channel {}", channel);
    }
    const bool switches = std::exchange(m_grant.channel, index) != index;
    m_stats.channelSwitches += switches ? 1 : 0;
    m_result.channel = channel;
    m_slotEnd = Now().GetNanoSeconds() + m_slotLength;
    Simulator::ScheduleWithContext(GetNode()->GetId(),
                                   switches ? m_switchingDelay : Time(),
                                   &AccessNetDevice::StartSensing,
                                   this);
}

void
AccessNetDevice::StartSensing()
{
    GetPhy()->GetChannel()->UpdateGains();
    m_snrIntegral = 0;
    EnterPhase(Phase::SENSING);
    m_phaseEvent = Simulator::Schedule(NanoSeconds(ToNanos(m_sensor->GetConfig().seconds)),
                                       &AccessNetDevice::FinishSensing,
                                       this);
}

void
AccessNetDevice::FinishSensing()
{
    // Without a sensing time the SNR is the one at StartSensing. Simultaneous events run in FIFO
    // order, so all pairs have measured it before the first one transmits.
    const double instantaneousSnr = m_measurement;
    EnterPhase(Phase::IDLE);
    const double seconds = m_sensor->GetConfig().seconds;
    m_result.sensedIdle =
        !m_sensor->SenseBusy(seconds > 0 ? m_snrIntegral / seconds : instantaneousSnr, m_random);
    if (m_result.sensedIdle)
    {
        StartTransmission();
    }
}

void
AccessNetDevice::StartTransmission()
{
    const Ptr<OfdmaChannel> channel = GetPhy()->GetChannel();
    const Band& band = channel->GetMedium().GetBand();
    // Band::dataFraction accounts for a cell's sensing time, not for this pair's.
    const double rateBps = band.RateBps(DbToLinear(m_sinrThresholdDb)) / band.dataFraction;
    const Nanos available = m_slotEnd - Now().GetNanoSeconds();
    const auto capacityBits =
        static_cast<uint64_t>(rateBps * ToSeconds(std::max<Nanos>(available, 0)));
    if (capacityBits == 0)
    {
        throw Error("--sinrThresholdDb={:g}: at {:g} bit/s, no bit fits in the {:g} s after "
                    "switching and sensing",
                    m_sinrThresholdDb,
                    rateBps,
                    ToSeconds(available));
    }
    m_blockBits = 0;
    for (auto queued = m_queue.begin(); queued != m_queue.end() && m_blockBits < capacityBits;
         ++queued)
    {
        m_blockBits = std::min(capacityBits, m_blockBits + queued->remainingBits);
    }
    const Time duration = NanoSeconds(
        std::clamp<Nanos>(ToNanos(static_cast<double>(m_blockBits) / rateBps), 1, available));
    m_stats.retransmissions += m_queue.front().failureCount > 0 ? 1 : 0;
    m_grant.powerW = DbmToWatts(m_txPowerDbm);
    channel->Transmit(GetPhy(), {m_grant}, duration);
    m_minSinr = UNLIMITED;
    EnterPhase(Phase::TRANSMITTING);
    m_phaseEvent = Simulator::Schedule(duration, &AccessNetDevice::FinishTransmission, this);
}

void
AccessNetDevice::FinishTransmission()
{
    EnterPhase(Phase::IDLE);
    GetPhy()->GetChannel()->Transmit(GetPhy(), {}, Time());
    m_result.acknowledged = m_minSinr >= DbToLinear(m_sinrThresholdDb);
    COGNITIVE_LOG(AccessNetDevice,
                  DEBUG,
                  "{} bits on channel {}, minimum SINR {:g}",
                  m_blockBits,
                  m_grant.channel,
                  m_minSinr);
    m_blockTrace(m_grant.channel, m_minSinr, m_result.acknowledged);
    if (m_result.acknowledged)
    {
        DeliverBlock();
    }
    else if (++m_queue.front().failureCount > m_maxRetransmissions)
    {
        const Frame frame = m_queue.front().frame;
        m_queue.pop_front();
        ++m_stats.dropped;
        Drop(frame);
    }
}

void
AccessNetDevice::DeliverBlock()
{
    while (m_blockBits > 0)
    {
        QueuedFrame& head = m_queue.front();
        const uint64_t bits = std::min(m_blockBits, head.remainingBits);
        m_blockBits -= bits;
        head.remainingBits -= bits;
        head.failureCount = 0;
        if (head.remainingBits == 0)
        {
            ++m_stats.delivered;
            m_stats.deliveredBits += 8.0 * head.frame.packet->GetSize();
            m_stats.delayS.Add(ToSeconds(Now().GetNanoSeconds() - head.arrival));
            m_peer->Deliver(head.frame);
            m_queue.pop_front();
        }
    }
}

AccessResult
AccessNetDevice::FinishSlot()
{
    if (m_phase == Phase::TRANSMITTING)
    {
        m_phaseEvent.Cancel();
        FinishTransmission();
    }
    return m_result;
}

void
AccessNetDevice::EnterPhase(Phase phase)
{
    // Only intervals of positive length count, so the order of simultaneous events has no effect.
    const Nanos now = Now().GetNanoSeconds();
    const Nanos elapsed = now - std::exchange(m_measurementTime, now);
    if (m_phase == Phase::SENSING)
    {
        m_snrIntegral += m_measurement * ToSeconds(elapsed);
    }
    else if (m_phase == Phase::TRANSMITTING && elapsed > 0)
    {
        m_minSinr = std::min(m_minSinr, m_measurement);
    }
    m_phase = phase;
    if (phase != Phase::IDLE)
    {
        m_measurement = phase == Phase::SENSING ? MeasureSensorSnr()
                                                : m_peer->GetPhy()->GetSinr(*GetPhy(), m_grant);
    }
}

void
AccessNetDevice::UpdateMeasurement()
{
    if (m_phase == Phase::TRANSMITTING ||
        (m_phase == Phase::SENSING && m_sensor->GetConfig().seconds > 0))
    {
        EnterPhase(m_phase);
    }
}

double
AccessNetDevice::MeasureSensorSnr() const
{
    const RadioMedium& medium = GetPhy()->GetChannel()->GetMedium();
    const uint32_t ownTx = GetPhy()->GetIndex();
    const uint32_t rx = m_sensorPhy->GetIndex();
    std::vector<double> powersW(medium.GetBand().channels);
    medium.AddReceivedPowers(rx, powersW, [&](uint32_t tx) { return tx != ownTx; });
    return (powersW[m_grant.channel] + medium.GetForeignPower(rx)[m_grant.channel]) /
           medium.GetBand().noiseW;
}

} // namespace ns3::cognitive
