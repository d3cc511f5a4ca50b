// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-units.h"
#include "ns3/packet.h"
#include "ns3/tag.h"

namespace ns3::cognitive
{

/// A byte tag with the time at which a packet left its source. Deadlines and delays count from it.
class SourceTimeTag : public Tag
{
  public:
    static TypeId GetTypeId();

    /// Tags a packet with the present time, unless it has a tag.
    static void Stamp(const Packet& packet);

    /// The time in ns since the packet was stamped; 0 without a tag.
    static Nanos GetAge(const Packet& packet);

    TypeId GetInstanceTypeId() const override
    {
        return GetTypeId();
    }

    uint32_t GetSerializedSize() const override
    {
        return sizeof(m_time);
    }

    void Serialize(TagBuffer buffer) const override
    {
        buffer.WriteU64(m_time);
    }

    void Deserialize(TagBuffer buffer) override
    {
        m_time = static_cast<Nanos>(buffer.ReadU64());
    }

    void Print(std::ostream& out) const override
    {
        out << "source time " << m_time << " ns";
    }

  private:
    Nanos m_time = 0;
};

} // namespace ns3::cognitive
