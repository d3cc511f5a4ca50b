// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-queue-run.h"

#include "ns3/cognitive-parallel-jobs.h"
#include "ns3/cognitive-primary-activity.h"
#include "ns3/cognitive-protocol-numbers.h"
#include "ns3/cognitive-queue-probe.h"
#include "ns3/cognitive-radio-identity.h"
#include "ns3/cognitive-rayleigh-fading.h"
#include "ns3/cognitive-thread-safety.h"
#include "ns3/cognitive-traffic-source.h"
#include "ns3/constant-position-mobility-model.h"
#include "ns3/double.h"
#include "ns3/ipv4-header.h"
#include "ns3/object-factory.h"
#include "ns3/simulator.h"
#include "ns3/udp-header.h"

#include <algorithm>
#include <mutex>
#include <numeric>

namespace ns3::cognitive
{

namespace
{

Ptr<RandomVariableStream>
CreateSizeVariable(const QueueCase& link)
{
    if (link.sizes == SizeDistribution::EXPONENTIAL)
    {
        return CreateObjectWithAttributes<ExponentialRandomVariable>("Mean",
                                                                     DoubleValue(link.packetBytes));
    }
    return TrafficSource::CreateNormalSizes(
        {Role::EMBB,
         0,
         link.packetBytes,
         link.sizes == SizeDistribution::NORMAL ? QueueCase::SIZE_CV * link.packetBytes : 0});
}

template <typename Device>
Ptr<Device>
InstallOnNewNode(const Ptr<OfdmaChannel>& channel, uint64_t identity)
{
    const auto node = CreateObject<Node>();
    node->AggregateObject(CreateObject<ConstantPositionMobilityModel>());
    node->AggregateObject(CreateObject<RadioIdentity>(identity));
    const auto device = CreateObject<Device>();
    device->Install(node, channel);
    return device;
}

/// The values of RadioIdentity, which select the fading streams.
constexpr uint64_t QUEUE_STATION_ID = 0;
constexpr uint64_t QUEUE_TERMINAL_ID = 1;
constexpr uint64_t QUEUE_PRIMARY_ID = 2;

/// Noise power is 1, as are the mean gains, so transmit powers equal mean SNRs.
Band
CreateQueueBand(const QueueCase& link)
{
    return {1, link.GetBandwidthHz(), 2e9, 1};
}

LinkQueue::Config
CreateQueueConfig(const QueueCase& link)
{
    return {link.buffer,
            ToNanos(link.deadlineS),
            0,
            false,
            link.aligned ? ToNanos(QueueCase::SLOT_S) : 0};
}

/// The arrivals and the PU activity of a case, which both levels share.
class QueueRealization
{
  public:
    /// A period in which neither the PU's state nor the fading changes.
    struct RateInterval
    {
        Nanos duration;
        bool busy;
    };

    QueueRealization(const QueueResult& planned, std::function<void()> onProgress)
        : m_link(planned.link),
          m_onProgress(std::move(onProgress)),
          m_bursts(Random::ForStream(DeriveStream(0, Purpose::TRAFFIC, 0, 1)))
    {
        const Ns3Lock lock;
        m_source.packetsPerSecond = planned.predicted.mm1.arrivalsPerS / m_link.burst;
        m_source.sizeBytes = CreateSizeVariable(m_link);
        m_source.AssignStreams(DeriveStream(0, Purpose::TRAFFIC));
        m_activity = CreateObjectWithAttributes<MarkovActivity>(
            "TurnOn",
            DoubleValue(m_link.primary ? QueueCase::PU_TRANSITION_PROBABILITY : 0),
            "TurnOff",
            DoubleValue(QueueCase::PU_TRANSITION_PROBABILITY));
        m_activity->AssignStreams(DeriveStream(0, Purpose::ACTIVITY));
        m_activity->Start(1, 1);
        m_busy = m_activity->Next()[0] != 0;
    }

    /// @param start The end of the previous interval, or 0.
    RateInterval DrawRateInterval(Nanos start)
    {
        constexpr Nanos UNBOUNDED_DURATION = NEVER / 2;
        const Nanos block = ToNanos(QueueCase::FADING_BLOCK_S);
        const Nanos maxDuration = m_link.fading ? block - start % block : UNBOUNDED_DURATION;
        RateInterval interval{m_link.primary ? 0 : maxDuration, m_busy};
        for (const Nanos slot = ToNanos(QueueCase::SLOT_S);
             interval.duration < maxDuration && m_busy == interval.busy;
             interval.duration += slot)
        {
            m_busy = m_activity->Next()[0] != 0;
        }
        return interval;
    }

    Nanos DrawGap()
    {
        return m_source.DrawGap();
    }

    /// Calls `send` with the sequence number and the size of each packet of the next arrival.
    /// @return Whether packets remain to be sent.
    bool SendBurst(const auto& send)
    {
        do
        {
            send(m_sentCount, m_source.DrawBytes());
            if (++m_sentCount % QUEUE_PACKETS_PER_PROGRESS_CALL == 0 && m_onProgress)
            {
                m_onProgress();
            }
        } while (m_sentCount < m_link.packets && m_bursts.Uniform() * m_link.burst > 1);
        return m_sentCount < m_link.packets;
    }

  private:
    QueueCase m_link;
    std::function<void()> m_onProgress;
    TrafficSource m_source;
    Random m_bursts;
    Ptr<PrimaryActivity> m_activity;
    bool m_busy = false;
    uint64_t m_sentCount = 0;
};

/// The packet level: a station, one terminal and a PU transmitter.
class QueueTestbed
{
  public:
    QueueTestbed(const QueueCase& link, QueueRealization realization, bool withHeaders)
        : m_realization(std::move(realization)),
          m_withHeaders(withHeaders)
    {
        const auto channel = CreateObject<OfdmaChannel>(CreateQueueBand(link));
        if (link.fading)
        {
            const auto fading = CreateObjectWithAttributes<RayleighBlockFading>(
                "Block",
                TimeValue(NanoSeconds(ToNanos(QueueCase::FADING_BLOCK_S))));
            fading->AssignStreams(DeriveStream(0, Purpose::FADING));
            channel->AddSpectrumPropagationLossModel(fading);
        }
        station = InstallOnNewNode<StationNetDevice>(channel, QUEUE_STATION_ID);
        terminal = InstallOnNewNode<TerminalNetDevice>(channel, QUEUE_TERMINAL_ID);
        m_primary = InstallOnNewNode<StationNetDevice>(channel, QUEUE_PRIMARY_ID);
        station->Attach(terminal, CreateQueueConfig(link));
        ChangeRate();
        ScheduleArrival();
    }

    Ptr<StationNetDevice> station;
    Ptr<TerminalNetDevice> terminal;

  private:
    /// Transmits until the PU or the fading next changes. A constant rate needs no further event.
    void ChangeRate()
    {
        const auto [length, busy] = m_realization.DrawRateInterval(Now().GetNanoSeconds());
        const Time duration = NanoSeconds(length);
        Simulator::Schedule(duration, &QueueTestbed::ChangeRate, this);
        station->Transmit({{0, 0, QueueCase::IDLE_SINR}}, duration);
        if (busy)
        {
            m_primary->Transmit({{Grant::NO_RECEIVER, 0, QueueCase::PU_INR}}, duration);
        }
    }

    void ScheduleArrival()
    {
        Simulator::Schedule(NanoSeconds(m_realization.DrawGap()), &QueueTestbed::SendBurst, this);
    }

    void SendBurst()
    {
        const auto send = [this](uint64_t sequenceNumber, uint32_t bytes) {
            station->Send(CreatePacket(sequenceNumber, bytes),
                          terminal->GetAddress(),
                          ETHERTYPE_OF_IPV4);
        };
        if (m_realization.SendBurst(send))
        {
            ScheduleArrival();
        }
        else
        {
            Simulator::Stop();
        }
    }

    Ptr<Packet> CreatePacket(uint64_t sequenceNumber, uint32_t bytes) const
    {
        if (!m_withHeaders)
        {
            return Create<Packet>(bytes);
        }
        const auto packet = Create<Packet>(bytes - HEADER_BYTES);
        UdpHeader udp;
        udp.SetSourcePort(49153);
        udp.SetDestinationPort(20020);
        packet->AddHeader(udp);
        Ipv4Header ip;
        ip.SetSource("10.1.0.1");
        ip.SetDestination("10.1.0.2");
        ip.SetProtocol(IP_PROTOCOL_OF_UDP);
        ip.SetTtl(64);
        ip.SetIdentification(static_cast<uint16_t>(sequenceNumber));
        ip.SetPayloadSize(packet->GetSize());
        packet->AddHeader(ip);
        return packet;
    }

    QueueRealization m_realization;
    bool m_withHeaders;
    Ptr<StationNetDevice> m_primary;
};

/// The slot level: the devices' LinkQueue, SINR and fading, without the simulator's events.
QueueComparison
SimulateLinkQueue(const QueueCase& link, QueueRealization realization)
{
    const Band band = CreateQueueBand(link);
    const Random fading = Random::ForStream(DeriveStream(0, Purpose::FADING));
    const Random signalFading =
        RadioIdentity::GetLinkStream(fading, QUEUE_STATION_ID, QUEUE_TERMINAL_ID);
    const Random primaryFading =
        RadioIdentity::GetLinkStream(fading, QUEUE_PRIMARY_ID, QUEUE_TERMINAL_ID);
    const auto computeRateBps = [&](Nanos time, bool busy) {
        const auto drawGain = [&](const Random& stream) {
            const Nanos block = time / ToNanos(QueueCase::FADING_BLOCK_S);
            return link.fading ? RayleighBlockFading::DrawFirstGain(stream, block) : 1;
        };
        return band.GetShannonBps(
            ComputeSinr(QueueCase::IDLE_SINR * drawGain(signalFading),
                        band.noiseW,
                        busy ? QueueCase::PU_INR * drawGain(primaryFading) : 0));
    };

    DelayRecorder recorder;
    LinkQueue queue(CreateQueueConfig(link),
                    [&](bool /*delivered*/, Nanos delay) { recorder.Add(ToSeconds(delay)); });
    Nanos arrival = 0;
    Nanos intervalEnd = 0;
    do
    {
        arrival += realization.DrawGap();
        while (intervalEnd <= arrival)
        {
            const Nanos start = intervalEnd;
            const auto [duration, busy] = realization.DrawRateInterval(start);
            intervalEnd += duration;
            // An interval that the queue spends empty needs no rate.
            if (intervalEnd > arrival || queue.GetState().packets > 0)
            {
                queue.SetRate(start, computeRateBps(start, busy));
            }
        }
    } while (realization.SendBurst(
        [&](uint64_t /*sequenceNumber*/, uint32_t bytes) { queue.Enqueue(arrival, bytes); }));
    return {"user 0", queue.GetStats(), recorder.Analyze(), ToSeconds(queue.GetConfig().deadline)};
}

bool
NeedsSimulation(const QueueCase& link)
{
    return link.packets > 0 && (link.load < 1 || link.buffer != QueueCase::UNBOUNDED_BUFFER);
}

} // namespace

QueueResult
RunQueueCase(const QueueCase& link,
             const PacketFiles& files,
             const std::function<void()>& onProgress)
{
    QueueResult result{"measured", link, QueuePrediction(link), {}};
    if (!NeedsSimulation(link))
    {
        return result;
    }
    PacketRun run(files);
    QueueTestbed testbed(link, QueueRealization(result, onProgress), files.pcap);
    QueueProbe probe(testbed.station);
    run.CapturePackets("sent.pcap", NetDeviceContainer(testbed.station));
    run.CapturePackets("delivered.pcap", NetDeviceContainer(testbed.terminal));
    run.Run(NEVER / 4);
    result.measured = probe.Compare(0);
    return result;
}

std::vector<QueueResult>
RunQueueCasesAtSlotLevel(const std::vector<QueueCase>& links,
                         size_t threadCount,
                         const std::function<void()>& onProgress)
{
    std::vector<QueueResult> results;
    results.reserve(links.size());
    for (const QueueCase& link : links)
    {
        results.push_back({"measured", link, QueuePrediction(link), {}});
    }
    // Longest first, so that the threads finish together.
    std::vector<size_t> order(links.size());
    std::ranges::iota(order, 0);
    std::ranges::stable_sort(order, std::greater(), [&](size_t i) { return links[i].packets; });
    std::mutex progressMutex;
    const auto reportProgress = [&] {
        const std::scoped_lock lock(progressMutex);
        if (onProgress)
        {
            onProgress();
        }
    };
    RunParallelJobs(order.size(), threadCount, [&](size_t job) {
        if (QueueResult& result = results[order[job]]; NeedsSimulation(result.link))
        {
            result.measured = SimulateLinkQueue(result.link, {result, reportProgress});
        }
    });
    return results;
}

} // namespace ns3::cognitive
