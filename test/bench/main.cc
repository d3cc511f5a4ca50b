// SPDX-License-Identifier: GPL-2.0-only

#include "bench.h"

#include "ns3/cognitive-table.h"

#include <benchmark/benchmark.h>
#include <iostream>
#include <map>

namespace
{

using ns3::cognitive::FormatDecimals;

/// Two benchmarks whose times are compared.
struct Ratio
{
    const char* what;
    const char* slower;
    const char* faster;
    const char* target;
};

const std::vector<Ratio> RATIOS{
    {"SB3 over ours, hsac step, fp32, 2 cores",
     "Sb3HsacStep/2_cores",
     "HsacStep/fp32_2_cores",
     "at least 4"},
    {"SB3 over ours, hsac step, bf16, 2 cores",
     "Sb3HsacStep/2_cores",
     "HsacStep/bf16_2_cores",
     "at least 7"},
    {"SB3 over ours, hsac step, fp32, 1 core",
     "Sb3HsacStep/1_core",
     "HsacStep/fp32_1_core",
     "at least 3.5"},
    {"share of the product peak, fp32, 1 core",
     "StepAtProductPeak",
     "HsacStep/fp32_1_core",
     "or at least 0.65"},
    {"SB3 over ours, hsac step, bf16, 1 core",
     "Sb3HsacStep/1_core",
     "HsacStep/bf16_1_core",
     "at least 6"},
    {"SB3 over ours, small SAC update", "Sb3SmallSac", "SmallSac", "at least 15"},
    {"thousands of swipt slots a second", "", "SwiptSlot", "at least 500"},
    {"ns-3 LTE over our packet level", "LteCell", "PacketLevel/lte_traffic", "at least 25"},
    {"seven cells over one, packet level", "Cells/packet_7", "Cells/packet_1", "at most 10"},
    {"seven cells over one, slot level", "Cells/slot_7", "Cells/slot_1", "at most 10"},
    {"multicell slot per gain, 1000 links over 20",
     "MulticellSlot/100_1000_10",
     "MulticellSlot/5_20_4",
     "at most 1"},
    {"10x the cell over 1x, packet level",
     "PacketLevel/tenfold",
     "PacketLevel/default",
     "at most 15"},
    {"10x the cell over 1x, slot level", "SlotLevel/tenfold", "SlotLevel/default", "at most 15"},
    {"the slot over learned's decision", "", "SchedulerDecision/learned", "at least 4"},
};

/// Keeps the medians, which come in any order.
class MedianReporter : public benchmark::ConsoleReporter
{
  public:
    MedianReporter()
        : ConsoleReporter(OO_None)
    {
    }

    void ReportRuns(const std::vector<Run>& runs) override
    {
        for (const Run& run : runs)
        {
            if (run.aggregate_name == "median")
            {
                m_medianUs[run.run_name.function_name] = run.GetAdjustedRealTime();
            }
        }
    }

    void PrintMedians() const
    {
        for (const auto& [name, microseconds] : m_medianUs)
        {
            if (!name.empty())
            {
                std::cout << name << ": " << FormatDecimals(microseconds, 2) << " us\n";
            }
        }
    }

    void PrintRatios() const
    {
        ns3::cognitive::Table table{{"ratio", "measured", "target"}, {}};
        for (const Ratio& ratio : RATIOS)
        {
            if (m_medianUs.contains(ratio.slower) && m_medianUs.contains(ratio.faster))
            {
                table.rows.push_back(
                    {ratio.what,
                     FormatDecimals(m_medianUs.at(ratio.slower) / m_medianUs.at(ratio.faster), 2),
                     ratio.target});
            }
        }
        std::cout << '\n';
        table.Print(std::cout);
    }

  private:
    std::map<std::string, double> m_medianUs{
        {"", 1000}}; ///< The entry with an empty name is a millisecond.
};

} // namespace

int
main(int argc, char** argv)
{
    benchmark::Initialize(&argc, argv);
    if (benchmark::ReportUnrecognizedArguments(argc, argv))
    {
        return 1;
    }
    MedianReporter reporter;
    bench::RegisterSb3();
    benchmark::RunSpecifiedBenchmarks(&reporter);
    reporter.PrintMedians();
    reporter.PrintRatios();
}
