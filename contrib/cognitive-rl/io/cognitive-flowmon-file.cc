// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-flowmon-file.h"

#include "ns3/cognitive-error.h"
#include "ns3/cognitive-text.h"
#include "ns3/cognitive-xml-file.h"

#include <algorithm>
#include <ranges>
#include <set>

namespace ns3::cognitive
{

namespace
{

using Xml = boost::property_tree::ptree;

double
ReadXmlNumber(const Xml& element, const std::string& attribute, const std::string& unit = "")
{
    const std::string text = element.get("<xmlattr>." + attribute, "");
    const auto number = text.ends_with(unit)
                            ? ParseNumber(text.substr(0, text.size() - unit.size()))
                            : std::nullopt;
    if (!number || *number < 0 || *number > 1e30)
    {
        throw Error("{} is {}", attribute, text.empty() ? "missing" : Quote(text));
    }
    return *number;
}

BinnedCounts
ReadHistogram(const Xml& flow, const std::string& name)
{
    BinnedCounts histogram;
    const Xml absent;
    for (const auto& [tag, bin] : flow.get_child(name, absent))
    {
        if (tag != "bin")
        {
            continue;
        }
        const double width = ReadXmlNumber(bin, "width");
        if (width == 0 || (histogram.width > 0 && width != histogram.width))
        {
            throw Error("{} has a bin of width {:g}; expected one positive width for all bins",
                        name,
                        width);
        }
        histogram.width = width;
        histogram.counts[static_cast<uint64_t>(std::min(ReadXmlNumber(bin, "index"), 1e18))] +=
            ReadXmlNumber(bin, "count");
    }
    return histogram;
}

MonitoredFlow
ReadFlow(const Xml& flow)
{
    const auto readSeconds = [&](const char* attribute) {
        return ReadXmlNumber(flow, attribute, "ns") / 1e9;
    };
    const bool hasLastRx = flow.get_child_optional("<xmlattr>.timeLastRxPacket") &&
                           flow.get_child_optional("<xmlattr>.lastDelay");
    return {.id = flow.get("<xmlattr>.flowId", 0U),
            .source = "",
            .firstTxS = readSeconds("timeFirstTxPacket"),
            .lastTxS = readSeconds("timeLastTxPacket"),
            .lastRxS = hasLastRx ? readSeconds("timeLastRxPacket") : 0,
            .lastDelayS = hasLastRx ? readSeconds("lastDelay") : 0,
            .delaySumS = readSeconds("delaySum"),
            .txBytes = ReadXmlNumber(flow, "txBytes"),
            .txPackets = ReadXmlNumber(flow, "txPackets"),
            .rxPackets = ReadXmlNumber(flow, "rxPackets"),
            .lostPackets = ReadXmlNumber(flow, "lostPackets"),
            .timesForwarded = ReadXmlNumber(flow, "timesForwarded"),
            .delaysS = ReadHistogram(flow, "delayHistogram"),
            .sizes = ReadHistogram(flow, "packetSizeHistogram")};
}

/// @return The source address of each flow id.
std::map<uint32_t, std::string>
ReadFlowSources(const Xml& document, const std::string& classifier)
{
    std::map<uint32_t, std::string> sources;
    const Xml absent;
    for (const auto& [tag, flow] : document.get_child("FlowMonitor." + classifier, absent))
    {
        sources.emplace(flow.get("<xmlattr>.flowId", 0U), flow.get("<xmlattr>.sourceAddress", ""));
    }
    return sources;
}

} // namespace

double
BinnedCounts::GetTotal() const
{
    return std::ranges::fold_left(counts | std::views::values, 0.0, std::plus());
}

std::vector<MonitoredFlow>
ReadFlowMonitorXml(const std::string& path)
{
    const Xml document = ReadXmlFile(path);
    const Xml absent;
    const auto ipv4Sources = ReadFlowSources(document, "Ipv4FlowClassifier");
    auto ipv6Sources = ReadFlowSources(document, "Ipv6FlowClassifier");
    std::vector<MonitoredFlow> flows;
    std::set<uint32_t> ids;
    for (const auto& [tag, element] : document.get_child("FlowMonitor.FlowStats", absent))
    {
        try
        {
            MonitoredFlow& flow = flows.emplace_back(ReadFlow(element));
            if (!ids.insert(flow.id).second)
            {
                throw Error(
                    "duplicate flowId; report IPv4, IPv6 and separate runs from separate files");
            }
            flow.isDualStack = ipv4Sources.contains(flow.id) && ipv6Sources.contains(flow.id);
            flow.source =
                ipv4Sources.contains(flow.id) ? ipv4Sources.at(flow.id) : ipv6Sources[flow.id];
        }
        catch (const Error& error)
        {
            throw Error("{}, flow {}: {}",
                        path,
                        element.get("<xmlattr>.flowId", "?"),
                        error.what());
        }
    }
    if (flows.empty())
    {
        throw Error("{}: no flows under FlowMonitor/FlowStats; expected FlowMonitor XML", path);
    }
    return flows;
}

} // namespace ns3::cognitive
