// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/cognitive-command.h"
#include "ns3/cognitive-error.h"
#include "ns3/cognitive-process.h"
#include "ns3/cognitive-progress.h"
#include "ns3/cognitive-queue-report.h"
#include "ns3/cognitive-queue-run.h"
#include "ns3/cognitive-subcommands.h"

#include <nlohmann/json.hpp>
#include <ranges>

namespace ns3::cognitive
{

namespace
{

class QueueProgram : public Command
{
  public:
    QueueProgram()
        : Command("queue",
                  "Compares a link's simulated delay with queueing models. Any option from --load "
                  "to --buffer selects a single link; by default, seven variants relax M/M/1's "
                  "assumptions one at a time.")
    {
        m_options.AddRepeat(m_name);
        m_options.AddDouble("load",
                            "Offered load: the arrival bit rate over the link's mean rate",
                            m_link.load,
                            0.001,
                            100);
        m_options.AddChoice("sizes",
                            "Packet size distribution, with a mean of 1000 bytes",
                            m_sizes,
                            {"exponential", "normal", "fixed"});
        m_options.AddBool("align",
                          "Align the start and end of service to 1 ms slot boundaries",
                          m_link.aligned);
        m_options.AddBool(
            "primary",
            "Add a primary user whose on/off Markov chain reduces the rate to a quarter",
            m_link.primary);
        m_options.AddBool("fading", "Add Rayleigh block fading with 10 ms blocks", m_link.fading);
        m_options.AddDouble("burst",
                            "Mean number of packets per arrival, geometrically distributed",
                            m_link.burst,
                            1,
                            1000);
        m_options.AddInteger("buffer",
                             "Queue capacity in packets; unbounded by default",
                             m_buffer,
                             1,
                             QueueCase::UNBOUNDED_BUFFER - 1);
        m_options.AddInteger("packets",
                             "Packets to send per case; by default increasing with the load",
                             m_packets,
                             1,
                             1'000'000'000);
        m_options.AddDouble("deadlineMs",
                            "Deadline in ms for the miss ratio",
                            m_deadlineMs,
                            1e-3,
                            1e7);
        m_options.AddChoice("level",
                            "Simulation level; both give the same delays",
                            m_level,
                            {"slot", "packet"});
        m_options.AddBool("pcap",
                          "Write sent.pcap and delivered.pcap; requires a single link, and implies "
                          "the packet level",
                          m_pcap);
    }

  private:
    /// The mean's error grows as 1 / (1 - load), so the packets needed grow with its square.
    uint64_t GetPacketCount(double load, double zeroLoadCount, double maxCount) const
    {
        return m_packets > 0
                   ? m_packets
                   : static_cast<uint64_t>(
                         std::min(maxCount, zeroLoadCount / std::pow(1 - std::min(load, 0.99), 2)));
    }

    void Prepare() override
    {
        m_link.deadlineS = m_deadlineMs / 1e3;
        if (m_pcap && m_level == "slot" && m_options.WasGiven("level"))
        {
            throw Error("--pcap requires --level=packet");
        }
        m_level = m_pcap ? "packet" : m_level;
        constexpr std::array
            LINK_OPTIONS{"load", "sizes", "align", "primary", "fading", "burst", "buffer"};
        if (std::ranges::none_of(LINK_OPTIONS,
                                 [&](const char* name) { return m_options.WasGiven(name); }))
        {
            if (m_pcap)
            {
                throw Error("--pcap requires a single link; add --load");
            }
            PlanVariants();
            return;
        }
        m_link.sizes =
            std::map<std::string, SizeDistribution>{{"exponential", SizeDistribution::EXPONENTIAL},
                                                    {"normal", SizeDistribution::NORMAL},
                                                    {"fixed", SizeDistribution::FIXED}}
                .at(m_sizes);
        m_link.buffer =
            m_buffer > 0 ? static_cast<uint32_t>(m_buffer) : QueueCase::UNBOUNDED_BUFFER;
        m_options.IgnoreIf(m_link.load >= 1 && m_buffer == 0,
                           {"packets", "pcap", "deadlineMs", "level"},
                           "an unbounded queue is unstable at this --load, and is not simulated");
        // Each packet adds about 1 kB to each PCAP file.
        m_link.packets = GetPacketCount(m_link.load, 2e5, m_pcap ? 2e4 : 2e7);
        m_cases.emplace_back("measured", m_link);
    }

    void DeclareUsage(AttributeUsage& usage) const override
    {
        usage.AddGlobals({"RngSeed", "RngRun"});
        if (m_level == "packet")
        {
            PacketRun::DeclareUsage(usage, m_pcap);
        }
    }

    void PlanVariants()
    {
        QueueCase link = m_link;
        const auto addVariant = [&](const char* name) {
            for (const double load : {0.1, 0.3, 0.45, 0.6, 0.7, 0.8, 0.9, 0.95})
            {
                link.load = load;
                // Longer runs where an analytical model applies and the queue is stable.
                link.packets = link.fading || load > 0.9 ? GetPacketCount(load, 2e4, 6e5)
                                                         : GetPacketCount(load, 5e4, 5e6);
                m_cases.emplace_back(name, link);
            }
        };
        addVariant("exponential sizes");
        link.sizes = SizeDistribution::NORMAL;
        addVariant("normal sizes");
        link.aligned = true;
        addVariant("slot alignment");
        link.primary = true;
        addVariant("PU activity");
        link.fading = true;
        addVariant("fading");
        link.burst = 3;
        addVariant("bursts of 3");
        link.buffer = 10;
        addVariant("a buffer of 10");
    }

    nlohmann::ordered_json Execute(const OutputDirectory& directory) override
    {
        const auto links = m_cases | std::views::values | std::ranges::to<std::vector>();
        uint64_t progressCallCount = 0;
        for (const QueueCase& link : links)
        {
            progressCallCount += link.packets / QUEUE_PACKETS_PER_PROGRESS_CALL;
        }
        ProgressBar progress("sending packets", progressCallCount, !m_quiet);
        const auto onProgress = [&] { progress.Advance(); };
        if (m_level == "slot")
        {
            m_results = RunQueueCasesAtSlotLevel(links, CountUsableCores(), onProgress);
        }
        else
        {
            for (const QueueCase& link : links)
            {
                m_results.push_back(
                    RunQueueCase(link, {directory.GetStagingPath(""), m_pcap}, onProgress));
            }
        }
        for (size_t i = 0; i < m_cases.size(); ++i)
        {
            m_results[i].variant = m_cases[i].first;
        }
        const double seconds = progress.GetSeconds();
        TabulateQueueCases(m_results).WriteCsv(directory.GetStagingPath("queue.csv"));
        WriteQueueReport(m_results, m_options.ToTable(), directory.GetStagingPath("report.html"));
        nlohmann::ordered_json summary = SummarizeQueueResults(m_results);
        summary.update({{"train_seconds", 0}, {"eval_seconds", seconds}});
        return summary;
    }

    void PrintResults(std::ostream& out) const override
    {
        PrintComparison(out, TabulateQueueOverview(m_results), DescribeFindings(m_results));
    }

    QueueCase m_link;
    std::string m_sizes = "exponential";
    uint64_t m_buffer = 0;
    uint64_t m_packets = 0;
    double m_deadlineMs = 100;
    std::string m_level = "slot";
    bool m_pcap = false;
    std::vector<std::pair<std::string, QueueCase>> m_cases;
    QueueResults m_results;
};

} // namespace

void
RunQueueCommand(int argc, char** argv)
{
    QueueProgram().Run(argc, argv);
}

} // namespace ns3::cognitive
