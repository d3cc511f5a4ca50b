// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-subnet-channel.h"

#include "ns3/cognitive-attribute-builder.h"

namespace ns3::cognitive
{

NS_OBJECT_ENSURE_REGISTERED(SubnetChannel);

TypeId
SubnetChannel::GetTypeId()
{
    static TypeId tid = MakeTypeId<SubnetChannel, Channel>("SubnetChannel");
    return tid;
}

void
SubnetChannel::DoDispose()
{
    m_devices.clear();
    Channel::DoDispose();
}

} // namespace ns3::cognitive
