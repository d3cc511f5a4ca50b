// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-attribute-usage.h"
#include "ns3/cognitive-harvest-trace.h"
#include "ns3/cognitive-request-trace.h"
#include "ns3/object.h"

#include <memory>

namespace ns3::cognitive
{

/// Traces that replace the request and harvest models of IoT nodes. Either may be null.
struct IotTraces
{
    std::shared_ptr<const RequestTrace> requests;
    std::shared_ptr<const HarvestTrace> harvest;
};

/// Loads the traces of the SWIPT link and of the cell's IoT pairs.
class IotTraceInput : public Object
{
  public:
    static TypeId GetTypeId();

    /// @param[out] notes Receives a description of each trace, for the report.
    IotTraces Load(std::vector<std::string>& notes) const;

    /// Declares the attributes that Load reads.
    void DeclareUsage(AttributeUsage& usage) const;

  private:
    std::string m_requestFile;
    std::string m_requestColumn;
    std::string m_requestTimeColumn;
    std::string m_harvestFile;
    HarvestSettings m_harvest;
    uint32_t m_harvestSlots = 0;
};

} // namespace ns3::cognitive
