// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-radio-identity.h"

#include "ns3/cognitive-attribute-builder.h"
#include "ns3/node.h"

namespace ns3::cognitive
{

TypeId
RadioIdentity::GetTypeId()
{
    static TypeId tid = MakeTypeId<RadioIdentity, Object>("RadioIdentity");
    return tid;
}

RadioIdentity::RadioIdentity(uint64_t id)
    : m_id(id)
{
}

uint64_t
RadioIdentity::GetId(const Ptr<const MobilityModel>& mobility)
{
    // The two high bits separate assigned ids, node ids and automatic ids.
    constexpr uint64_t NODE_IDS = uint64_t{1} << 62;
    if (const auto identity = mobility->GetObject<RadioIdentity>())
    {
        return identity->m_id;
    }
    if (const auto node = mobility->GetObject<Node>())
    {
        return NODE_IDS | node->GetId();
    }
    const auto identity =
        CreateObject<RadioIdentity>(static_cast<uint64_t>(Random::AllocateStream()));
    ConstCast<MobilityModel>(mobility)->AggregateObject(identity);
    return identity->m_id;
}

} // namespace ns3::cognitive
