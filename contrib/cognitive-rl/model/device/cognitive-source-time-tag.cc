// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-source-time-tag.h"

#include "ns3/cognitive-attribute-builder.h"
#include "ns3/simulator.h"

namespace ns3::cognitive
{

NS_OBJECT_ENSURE_REGISTERED(SourceTimeTag);

TypeId
SourceTimeTag::GetTypeId()
{
    static TypeId tid = MakeTypeId<SourceTimeTag, Tag>("SourceTimeTag");
    return tid;
}

void
SourceTimeTag::Stamp(const Packet& packet)
{
    if (SourceTimeTag tag; !packet.FindFirstMatchingByteTag(tag))
    {
        tag.m_time = Now().GetNanoSeconds();
        packet.AddByteTag(tag);
    }
}

Nanos
SourceTimeTag::GetAge(const Packet& packet)
{
    SourceTimeTag tag;
    return packet.FindFirstMatchingByteTag(tag) ? Now().GetNanoSeconds() - tag.m_time : 0;
}

} // namespace ns3::cognitive
