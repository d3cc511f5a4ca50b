// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-iot-traces.h"

#include "ns3/cognitive-attribute-builder.h"
#include "ns3/cognitive-csv-reader.h"
#include "ns3/cognitive-csv-separator.h"
#include "ns3/cognitive-units.h"

#include <numeric>

namespace ns3::cognitive
{

NS_OBJECT_ENSURE_REGISTERED(IotTraceInput);

TypeId
IotTraceInput::GetTypeId()
{
    using Self = IotTraceInput;
    static TypeId tid =
        AttributeBuilder<Self>(MakeTypeId<IotTraceInput, Object>("IotTraceInput"))
            .AddString("RequestTrace",
                       "Table with a row per request, replayed instead of Zipf requests",
                       &Self::m_requestFile)
            .AddString("RequestColumn",
                       "Heading or number (from 1) of the request trace's object id column",
                       &Self::m_requestColumn)
            .AddString("RequestTimeColumn",
                       "Heading or number (from 1) of the request trace's time column, or none for "
                       "file order; empty to detect it",
                       &Self::m_requestTimeColumn)
            .AddString("HarvestTrace",
                       "Table of harvested power or irradiance to replay",
                       &Self::m_harvestFile)
            .AddString("HarvestColumn",
                       "Heading or number (from 1) of the harvest trace's value column",
                       [](Self& s) -> auto& { return s.m_harvest.column; })
            .AddString("HarvestUnit",
                       "Unit of the harvest trace if its heading has none: W, mW, uW, nW, dBm, "
                       "W/m2 or mW/cm2",
                       [](Self& s) -> auto& { return s.m_harvest.unit; })
            .AddDouble("PanelArea",
                       "Solar panel area in m^2, for a harvest trace of irradiance",
                       {0, 0, 1e4},
                       [](Self& s) -> auto& { return s.m_harvest.panelAreaM2; })
            .AddDouble("PanelEfficiency",
                       "Solar panel efficiency from 0 to 1, for a harvest trace of irradiance",
                       {0, 0, 1},
                       [](Self& s) -> auto& { return s.m_harvest.panelEfficiency; })
            .AddInteger("HarvestSlots",
                        "Duration in slots of a row of the harvest trace",
                        {1, 1, 100000000},
                        &Self::m_harvestSlots);
    return tid;
}

IotTraces
IotTraceInput::Load(std::vector<std::string>& notes) const
{
    if (m_requestFile.empty() && !(m_requestColumn + m_requestTimeColumn).empty())
    {
        throw Error("--requestColumn and --requestTimeColumn need --requestTrace");
    }
    if (m_harvestFile.empty() &&
        (!(m_harvest.column + m_harvest.unit).empty() ||
         m_harvest.panelAreaM2 + m_harvest.panelEfficiency > 0 || m_harvestSlots > 1))
    {
        throw Error("--harvestColumn, --harvestSlots, --harvestUnit, --panelArea and "
                    "--panelEfficiency need --harvestTrace");
    }
    IotTraces traces;
    if (!m_requestFile.empty())
    {
        traces.requests = std::make_shared<RequestTrace>(
            ReadRequestTrace(m_requestFile, m_requestColumn, m_requestTimeColumn));
        const RequestTrace& trace = *traces.requests;
        notes.push_back(std::format(
            "{}: {} requests for {} objects, {}.{} The PU requests no content. {}",
            m_requestFile,
            trace.requests.size(),
            trace.names.size(),
            trace.heading.empty() ? "starting with " + Quote(trace.names[trace.requests[0]])
                                  : "in the column " + Quote(trace.heading),
            trace.orderNote,
            trace.split.Describe("requests")));
    }
    if (!m_harvestFile.empty())
    {
        const auto trace =
            std::make_shared<HarvestTrace>(ReadHarvestTrace(m_harvestFile, m_harvest));
        trace->slotsPerRow = m_harvestSlots;
        notes.push_back(std::format(
            "{}: {} samples in {}, with a mean of {:g} W.{} {}",
            m_harvestFile,
            trace->watts.size(),
            trace->unit,
            Share(std::accumulate(trace->watts.begin(), trace->watts.end(), 0.0),
                  trace->watts.size()),
            trace->negativeRows > 0
                ? std::format(" Small negative readings set to 0: {}.", trace->negativeRows)
                : "",
            trace->split.Describe("the harvest trace's rows")));
        traces.harvest = trace;
    }
    return traces;
}

void
IotTraceInput::DeclareUsage(AttributeUsage& usage) const
{
    TableInput::DeclareUsage(usage, {m_requestFile, m_harvestFile}, true);
    usage.Add(GetTypeId());
}

} // namespace ns3::cognitive
