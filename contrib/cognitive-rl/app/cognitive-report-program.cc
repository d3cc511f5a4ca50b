// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/cognitive-attribute-text.h"
#include "ns3/cognitive-command.h"
#include "ns3/cognitive-error.h"
#include "ns3/cognitive-flowmon-comparison.h"
#include "ns3/cognitive-html-report.h"
#include "ns3/cognitive-queue-plots.h"
#include "ns3/cognitive-subcommands.h"

#include <nlohmann/json.hpp>
#include <ranges>

namespace ns3::cognitive
{

namespace
{

class ReportProgram : public Command
{
  public:
    ReportProgram()
        : Command("report",
                  "Compares the delays in a FlowMonitor XML file, from any ns-3 script, with M/M/1 "
                  "and M/G/1.")
    {
        m_options.AddString("flowmon", "Path of the FlowMonitor XML file", m_path);
        m_options.AddString("rate", "Link data rate, such as 5Mbps", m_rate);
        m_options.AddString("flows",
                            "Flow ids per queue, such as 1+2,3: + joins flows of one queue, and a "
                            "comma separates queues. By default, one queue per source address",
                            m_flows);
        m_options.AddDouble("headerBytes",
                            "Link-layer overhead per IP packet in bytes; 2 for point-to-point",
                            m_link.headerBytes,
                            0,
                            65535);
        m_options.AddString(
            "linkDelay",
            "Link propagation delay, such as 2ms; subtracted from the measured delays",
            m_linkDelay);
        m_options.AddDouble("deadlineMs",
                            "Deadline in ms for the miss ratio, excluding --linkDelay; 0 for none",
                            m_deadlineMs,
                            0,
                            1e7);
    }

  private:
    template <typename Parse>
    static auto ParseOption(const char* name, const std::string& text, Parse parse)
    {
        try
        {
            return parse(text);
        }
        catch (const Error& error)
        {
            throw Error("--{}={}: {}", name, text, error.what());
        }
    }

    using FlowGroups = std::vector<std::vector<MonitoredFlow>>;

    static FlowGroups GroupBySource(const std::vector<MonitoredFlow>& flows)
    {
        FlowGroups groups;
        std::map<std::string, size_t> indices;
        for (const MonitoredFlow& flow : flows)
        {
            const std::string key = flow.source.empty() ? std::to_string(flow.id) : flow.source;
            const size_t index = indices.emplace(key, groups.size()).first->second;
            groups.resize(indices.size());
            groups[index].push_back(flow);
        }
        return groups;
    }

    FlowGroups GroupByIds(std::vector<MonitoredFlow> flows) const
    {
        FlowGroups groups;
        for (const auto ids : std::views::split(m_flows, ','))
        {
            groups.emplace_back();
            // An empty group must reach ParseInteger, which refuses it.
            for (const auto text :
                 std::views::split(ids.empty() ? "+" : std::string_view(ids), '+'))
            {
                const uint64_t id = ParseInteger({text.begin(), text.end()}, 0, UINT32_MAX);
                const auto flow = std::ranges::find(flows, id, &MonitoredFlow::id);
                if (flow == flows.end())
                {
                    throw Error("flow {} is not in {}, or is listed twice", id, m_path);
                }
                groups.back().push_back(*flow);
                flows.erase(flow);
            }
        }
        return groups;
    }

    void Prepare() override
    {
        if (m_path.empty() || m_rate.empty())
        {
            throw Error("report requires --flowmon=FILE and --rate=RATE");
        }
        m_link.rateBps = ParseOption("rate", m_rate, ParseRateBps);
        m_link.propagationS = ParseOption("linkDelay", m_linkDelay, ParseSeconds);
        if (m_deadlineMs > 0)
        {
            m_link.deadlineS = m_deadlineMs / 1e3;
        }
        const std::vector<MonitoredFlow> flows = ReadFlowMonitorXml(m_path);
        for (const auto& group : ParseOption("flows", m_flows, [&](const std::string& ids) {
                 return ids.empty() ? GroupBySource(flows) : GroupByIds(flows);
             }))
        {
            m_queues.emplace_back(group, m_link);
        }
    }

    Table Tabulate() const
    {
        Table table{{"queue",
                     "packets",
                     "load",
                     "M/M/1 ms",
                     "M/G/1 ms",
                     "mean ms",
                     "M/M/1 99% ms",
                     "99% ms"},
                    {}};
        if (m_link.deadlineS)
        {
            table.header.insert(table.header.end(), {"missed", "verdict"});
        }
        for (const MonitoredQueue& queue : m_queues)
        {
            const std::string noMm1 = queue.mm1 ? "unstable" : "withheld";
            auto& row = table.rows.emplace_back();
            row = {queue.name,
                   FormatDecimals(queue.txPackets, 0),
                   queue.mm1 ? FormatDecimals(queue.mm1->GetLoad(), 3) : "-",
                   FormatMilliseconds(queue.GetMm1DelayS(), noMm1),
                   FormatMilliseconds(queue.GetMg1DelayS(), queue.serviceScv ? noMm1 : "withheld"),
                   FormatMilliseconds(queue.meanDelayS, "-"),
                   FormatMilliseconds(queue.mm1 ? queue.mm1->GetDelayQuantileS(0.99) : std::nullopt,
                                      noMm1),
                   FormatMilliseconds(queue.p99S, "withheld")};
            if (m_link.deadlineS)
            {
                row.insert(row.end(),
                           {queue.missRatio ? FormatPercent(*queue.missRatio, 2) : "withheld",
                            queue.mm1 ? GetMm1Verdict(*queue.mm1,
                                                      *m_link.deadlineS,
                                                      queue.minMissRatio,
                                                      queue.maxMissRatio)
                                      : "-"});
            }
        }
        return table;
    }

    std::vector<std::string> DescribeFindings() const
    {
        std::vector<std::string> findings{
            std::format("For a link of {} with {:g} header bytes (--headerBytes) and {:g} ms of "
                        "propagation (--linkDelay).",
                        m_rate,
                        m_link.headerBytes,
                        1e3 * m_link.propagationS)};
        if (m_flows.empty())
        {
            findings.emplace_back(
                "Flows with the same source address are assumed to share a queue (--flows).");
        }
        for (const MonitoredQueue& queue : m_queues)
        {
            for (const std::string& note : queue.notes)
            {
                findings.push_back(queue.name + ": " + note + ".");
            }
        }
        findings.emplace_back("The file has no per-packet records, so there is no warm-up removal "
                              "and no confidence interval.");
        return findings;
    }

    void WriteReport(const std::string& path) const
    {
        constexpr size_t MAX_PLOTTED = 12;
        HtmlReport report("Queueing models and measured delay: " + m_path);
        report.AddTable(Tabulate());
        report.AddParagraphs(DescribeFindings());
        for (size_t i = 0; i < std::min(m_queues.size(), MAX_PLOTTED); ++i)
        {
            if (const MonitoredQueue& queue = m_queues[i]; queue.mm1 && !queue.delayCcdf.empty())
            {
                Plot plot("delay (ms)", "P(delay > x)");
                AddMm1Ccdf(plot.Add(queue.delayCcdf,
                                    std::format("linespoints pt 7 ps 0.3 lc {}", color::BLUE),
                                    "measured"),
                           *queue.mm1,
                           queue.delayCcdf.back()[1]);
                report.AddFigure(plot,
                                 "Delay CCDF of " + queue.name + ", at the histogram's bin edges.");
            }
        }
        report.Write(path);
    }

    nlohmann::ordered_json Execute(const OutputDirectory& directory) override
    {
        nlohmann::ordered_json queues = nlohmann::ordered_json::array();
        for (const MonitoredQueue& queue : m_queues)
        {
            queues.push_back({{"queue", queue.name},
                              {"packets", queue.txPackets},
                              {"load", queue.mm1 ? queue.mm1->GetLoad() : NAN},
                              {"service_ms", queue.mm1 ? 1e3 * queue.mm1->serviceS : NAN},
                              {"mm1_ms", ToMilliseconds(queue.GetMm1DelayS())},
                              {"mg1_ms", ToMilliseconds(queue.GetMg1DelayS())},
                              {"delay_ms", ToMilliseconds(queue.meanDelayS)},
                              {"p99_ms", ToMilliseconds(queue.p99S)},
                              {"miss_share", queue.missRatio.value_or(NAN)}});
        }
        Table::FromJson(queues).WriteCsv(directory.GetStagingPath("queues.csv"));
        WriteReport(directory.GetStagingPath("report.html"));
        return {{"queues", queues}, {"notes", DescribeFindings()}};
    }

    void PrintResults(std::ostream& out) const override
    {
        PrintComparison(out, Tabulate(), DescribeFindings());
    }

    std::string m_path;
    std::string m_rate;
    std::string m_flows;
    std::string m_linkDelay = "0ms";
    double m_deadlineMs = 0;
    MonitoredLink m_link;
    std::vector<MonitoredQueue> m_queues;
};

} // namespace

void
RunReportCommand(int argc, char** argv)
{
    ReportProgram().Run(argc, argv);
}

} // namespace ns3::cognitive
