// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-terminal-device.h"

#include "ns3/cognitive-attribute-builder.h"

namespace ns3::cognitive
{

NS_OBJECT_ENSURE_REGISTERED(TerminalNetDevice);

TypeId
TerminalNetDevice::GetTypeId()
{
    static TypeId tid = MakeTypeId<TerminalNetDevice, CognitiveNetDevice>("TerminalNetDevice");
    return tid;
}

TerminalNetDevice::TerminalNetDevice()
    : CognitiveNetDevice(false)
{
}

void
TerminalNetDevice::DoDispose()
{
    m_station = nullptr;
    m_uplink = nullptr;
    CognitiveNetDevice::DoDispose();
}

bool
TerminalNetDevice::Route(const Frame& frame)
{
    if (!m_station)
    {
        Drop(frame);
        return false;
    }
    return m_uplink && !IsControlFrame(frame) ? m_uplink->Send(frame) : SendOnIdealLink(frame);
}

void
TerminalNetDevice::DeliverFromIdealLink(const Frame& frame)
{
    m_station->Deliver(frame);
}

} // namespace ns3::cognitive
