// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-station-device.h"

#include "ns3/cognitive-attribute-builder.h"
#include "ns3/cognitive-error.h"
#include "ns3/cognitive-log.h"
#include "ns3/simulator.h"

#include <utility>

namespace ns3::cognitive
{

COGNITIVE_LOG_DEFINE(StationNetDevice);
NS_OBJECT_ENSURE_REGISTERED(StationNetDevice);

TypeId
StationNetDevice::GetTypeId()
{
    static TypeId tid =
        MakeTypeId<StationNetDevice, CognitiveNetDevice>("StationNetDevice")
            .AddTraceSource(
                "Rate",
                "A terminal's downlink rate in bit/s, at each change of power on the channel",
                MakeTraceSourceAccessor(&StationNetDevice::m_rateTrace),
                "ns3::cognitive::StationNetDevice::RateCallback")
            .AddTraceSource("Delay",
                            "A downlink packet was delivered: the terminal's index, and the delay "
                            "in s since it was queued",
                            MakeTraceSourceAccessor(&StationNetDevice::m_delayTrace),
                            "ns3::cognitive::StationNetDevice::DelayCallback");
    return tid;
}

StationNetDevice::StationNetDevice()
    : CognitiveNetDevice(true)
{
}

void
StationNetDevice::DoDispose()
{
    m_downlinks.clear();
    m_feedbackLink = nullptr;
    m_grants.clear();
    CognitiveNetDevice::DoDispose();
}

uint32_t
StationNetDevice::Attach(const Ptr<TerminalNetDevice>& terminal, const LinkQueue::Config& queue)
{
    if (!GetPhy()->GetChannel() || terminal->GetPhy()->GetChannel() != GetPhy()->GetChannel() ||
        terminal->m_station)
    {
        throw Error(
            "StationNetDevice::Attach requires an unattached terminal on the station's channel");
    }
    if (m_downlinks.empty())
    {
        GetPhy()->GetChannel()->AddListener([this] { UpdateRates(); });
        JoinSubnet(*this);
        m_feedbackLink = terminal->CreateIdealLink();
    }
    terminal->JoinSubnet(*this);
    terminal->m_idealLink = m_feedbackLink;
    const uint32_t user = GetNTerminals();
    COGNITIVE_LOG(StationNetDevice, INFO, "attached terminal {}", user);
    terminal->m_station = this;
    m_users[Mac48Address::ConvertFrom(terminal->GetAddress())] = user;
    m_downlinks.push_back({terminal,
                           Create<PacketLink>(
                               queue,
                               [this, terminal, user](const Frame& frame, Nanos delay) {
                                   m_delayTrace(user, ToSeconds(delay));
                                   terminal->Deliver(frame);
                               },
                               [this](const Frame& frame) { Drop(frame); })});
    return user;
}

uint32_t
StationNetDevice::GetNTerminals() const
{
    return static_cast<uint32_t>(m_downlinks.size());
}

Ptr<TerminalNetDevice>
StationNetDevice::GetTerminal(uint32_t user) const
{
    return m_downlinks.at(user).terminal;
}

const LinkQueue&
StationNetDevice::GetQueue(uint32_t user)
{
    return m_downlinks.at(user).link->GetQueue();
}

void
StationNetDevice::AddUplink(uint32_t user, const LinkQueue::Config& queue)
{
    TerminalNetDevice* terminal = PeekPointer(GetTerminal(user));
    GetReversePhy();
    terminal->GetReversePhy();
    terminal->m_uplink = Create<PacketLink>(
        queue,
        [this](const Frame& frame, Nanos /*delay*/) { Deliver(frame); },
        [terminal](const Frame& frame) { terminal->Drop(frame); });
}

const LinkQueue&
StationNetDevice::GetUplinkQueue(uint32_t user) const
{
    if (!GetTerminal(user)->m_uplink)
    {
        throw Error("StationNetDevice: terminal {} has no scheduled uplink", user);
    }
    return GetTerminal(user)->m_uplink->GetQueue();
}

void
StationNetDevice::Transmit(const std::vector<Grant>& grants, const Time& duration)
{
    StartTransmission(grants, duration, false);
}

void
StationNetDevice::TransmitUplink(const std::vector<Grant>& grants, const Time& duration)
{
    StartTransmission(grants, duration, true);
}

void
StationNetDevice::StartTransmission(const std::vector<Grant>& grants,
                                    const Time& duration,
                                    bool isUplink)
{
    const Ptr<OfdmaChannel> channel = GetPhy()->GetChannel();
    if (!channel || !duration.IsStrictlyPositive())
    {
        throw Error(
            "StationNetDevice::Transmit requires an installed device and a positive duration");
    }
    for (const Grant& grant : grants)
    {
        if ((grant.user < GetNTerminals() ? isUplink && !GetTerminal(grant.user)->m_uplink
                                          : isUplink || grant.user != Grant::NO_RECEIVER) ||
            grant.channel >= channel->GetMedium().GetBand().channels ||
            !std::isfinite(grant.powerW) || grant.powerW < 0)
        {
            throw Error("StationNetDevice::Transmit cannot send {:g} W to user {} on channel {}",
                        grant.powerW,
                        grant.user,
                        grant.channel);
        }
    }
    if (isUplink || m_isUplink)
    {
        SetPowers(false, Time());
    }
    m_grants = grants;
    m_isUplink = isUplink;
    m_transmitEnd = Now().GetNanoSeconds() + duration.GetNanoSeconds();
    m_endEvent.Cancel();
    m_endEvent = Simulator::Schedule(duration, &StationNetDevice::EndTransmission, this);
    SetPowers(true, duration);
}

void
StationNetDevice::SetPowers(bool isOn, const Time& duration)
{
    const Ptr<OfdmaChannel> channel = GetPhy()->GetChannel();
    const std::vector<Grant> none;
    if (!m_isUplink)
    {
        channel->Transmit(GetPhy(), isOn ? m_grants : none, duration);
        return;
    }
    ForEachUser(m_grants, [&](uint32_t user, const std::vector<Grant>& grants) {
        channel->Transmit(GetTerminal(user)->GetReversePhy(), isOn ? grants : none, duration);
    });
    channel->NotifyChange();
}

void
StationNetDevice::EndTransmission()
{
    SetPowers(false, Time());
    m_grants.clear();
    m_transmitEnd = NEVER;
}

void
StationNetDevice::UpdateRates()
{
    const OfdmaPhy& phy = *GetPhy();
    const Band& band = phy.GetChannel()->GetMedium().GetBand();
    for (const Grant& grant : m_grants)
    {
        if (grant.user == Grant::NO_RECEIVER)
        {
            continue;
        }
        Downlink& downlink = m_downlinks[grant.user];
        TerminalNetDevice& terminal = *downlink.terminal;
        downlink.rateBps += band.ComputeGrantRateBps(
            grant,
            m_isUplink ? GetReversePhy()->GetSinr(*terminal.GetReversePhy(), grant)
                       : terminal.GetPhy()->GetSinr(phy, grant));
    }
    for (uint32_t user = 0; user < m_downlinks.size(); ++user)
    {
        double rateBps = std::exchange(m_downlinks[user].rateBps, 0);
        if (const auto& uplink = m_downlinks[user].terminal->m_uplink)
        {
            uplink->SetRate(m_isUplink ? std::exchange(rateBps, 0) : 0, m_transmitEnd);
        }
        m_downlinks[user].link->SetRate(rateBps, m_transmitEnd);
        COGNITIVE_LOG(StationNetDevice, DEBUG, "terminal {}: {:g} bit/s", user, rateBps);
        m_rateTrace(user, rateBps);
    }
}

bool
StationNetDevice::Route(const Frame& frame)
{
    if (IsControlFrame(frame))
    {
        return SendOnIdealLink(frame);
    }
    const auto user = m_users.find(frame.to);
    if (user == m_users.end())
    {
        Drop(frame);
        return false;
    }
    return m_downlinks[user->second].link->Send(frame);
}

void
StationNetDevice::DeliverFromIdealLink(const Frame& frame)
{
    for (const auto& [address, user] : m_users)
    {
        if (address == frame.to || (frame.to.IsGroup() && address != frame.from))
        {
            m_downlinks[user].terminal->Deliver(
                {frame.packet->Copy(), frame.protocol, frame.from, frame.to});
        }
    }
}

void
StationNetDevice::Receive(const Frame& frame)
{
    const bool forStation = frame.to == Mac48Address::ConvertFrom(GetAddress());
    if (!forStation)
    {
        Route(frame);
    }
    if (forStation || frame.to.IsGroup())
    {
        CognitiveNetDevice::Receive(frame);
    }
}

} // namespace ns3::cognitive
