// SPDX-License-Identifier: GPL-2.0-only

#include "support/cell.h"
#include "support/swipt.h"

#include "ns3/cognitive-harvest-trace.h"
#include "ns3/cognitive-movement.h"
#include "ns3/cognitive-occupancy-input.h"
#include "ns3/cognitive-request-trace.h"
#include "ns3/cognitive-spectrum-capture.h"
#include "ns3/ns2-mobility-helper.h"

#include <algorithm>
#include <list>
#include <random>

namespace support
{
namespace
{

using testing::ElementsAre;
using testing::HasSubstr;

class Traces : public Ns3Test
{
  protected:
    std::string WriteInput(const std::string& text) const
    {
        return m_directory.Write("in.csv", text);
    }

    static void SetInput(const std::string& attribute, const std::string& value)
    {
        Config::SetDefault("ns3::cognitive::" + attribute, StringValue(value));
    }

    TempDirectory m_directory;
};

TEST_F(Traces, ReadsRtlPowerAndHackrfSweep)
{
    for (const char* text :
         {// rtl_power, which repeats its last level
          "2024-01-01, 10:00:00, 100, 120, 10.00, 4, -20.00, -50.00, -50.00\n"
          "2024-01-01, 10:00:00, 120, 140, 10.00, 4, -50.00, -50.00, -50.00\n"
          "2024-01-01, 10:00:01, 100, 120, 10.00, 4, -50.00, -50.00, -50.00\n"
          "2024-01-01, 10:00:01, 120, 140, 10.00, 4, -50.00, -20.00, -20.00\n",
          // hackrf_sweep with stderr; a status line splits the third sweep's row
          "Sweeping from 0 MHz to 1 MHz\nStop with Ctrl-C\n"
          "2024-01-01, 10:00:00.1, 100, 140, 10.00, 4, -20.00, -50.00, -50.00, -50.00\n"
          "1 total sweeps completed, 1.00 sweeps/second\n"
          "2024-01-01, 10:00:01.1, 100, 140, 10.00, 4, -50.00, -50.00, -50.00, -20.00\n"
          "2024-01-01, 10:00:02.1, 100, 140, 10.00, 4, -50.3 total sweeps completed, 1.00 "
          "sweeps/second\n"
          "00, -50.00, -50.00, -20.00\n"
          "Exiting...\nhackrf_close() done\n",
          // hackrf_sweep, out of order and truncated
          "2024-01-01,10:00:00.10,120,140,10.00,4,-50.00,-50.00\n"
          "2024-01-01,10:00:00.15,100,120,10.00,4,-20.00,-50.00\n"
          "2024-01-01,10:00:00.20,120,140,10.00,4,-50.00,-20.00\n"
          "2024-01-01,10:00:00.25,100,120,10.00,4,-50.00,-50.00\n"
          "2024-01-01,10:00:00.30,120,140,10.00,4,-50.00,-50.00\n"
          "2024-01-01,10:00:00.35,100,120,10.00,4,-50.00,-5",
          "\xEF\xBB\xBFRoof\r\n\r\n"
          "01.01.2024;10:00:00;100;140;10;4;-20;-50,0;-50;-50\r\n;;;\r\n"
          "01.01.2024;10:00:01;100;140;10;4;-50;-50,0;-50;-20\r\n"})
    {
        ASSERT_TRUE(IsSpectrumCapture(CsvFile(WriteInput(text)))) << text;
        const SpectrumCapture capture = ReadSpectrumCapture(CsvFile(WriteInput(text)), {4});
        EXPECT_THAT(capture.occupancy.busy, ElementsAre(1, 0, 0, 0, 0, 0, 0, 1)) << text;
        EXPECT_EQ(capture.noiseFloorDb, -50);
    }
}

TEST_F(Traces, AChannelHasTheMeanPowerOfItsBins)
{
    // The mean of -20 and -50 dB is -23.006 dB.
    const std::string path =
        WriteInput("d, 1:00, 100, 140, 10, 4, -20.00, -50.00, -50.00, -10.00\n");
    const auto isBusy = [&](double thresholdDb) -> bool {
        return ReadSpectrumCapture(CsvFile(path), {1, {{100, 120}}, thresholdDb})
            .occupancy.busy.at(0);
    };
    EXPECT_TRUE(isBusy(-23.01));
    EXPECT_FALSE(isBusy(-23.00));
    EXPECT_THAT(GetErrorMessage([&] { ReadSpectrumCapture(CsvFile(path), {2, {{120, 200}}}); }),
                HasSubstr("outside the sweeps"));
    EXPECT_THAT(
        GetErrorMessage([&] {
            ReadSpectrumCapture(
                CsvFile(WriteInput("d,1:00,100,120,10,4,-20,-50\nd,1:01,100,120,10,4,x,-50\n"
                                   "d,1:02,100,120,10,4,-20,-50\n")),
                {});
        }),
        HasSubstr("line 2: a level is 'x'"));
}

TEST_F(Traces, ADeadBinKeepsTheRangeAndATransientOneSkipsItsSweep)
{
    const CsvFile file(
        WriteInput("d,1:00,100,130,10,4,-50,-50,-50\nd,1:00,130,160,10,4,-20,-nan(ind),-20\n"
                   "d,1:01,100,130,10,4,-20,nan,-20\nd,1:01,130,160,10,4,-50,nan,-50\n"
                   "d,1:02,100,130,10,4,-20,-20,-20\nd,1:02,130,160,10,4,-50,NaN,-50\n"));
    const SpectrumCapture capture = ReadSpectrumCapture(file, {2});
    EXPECT_EQ(capture.rangeHz, std::pair(100.0, 160.0));
    EXPECT_THAT(capture.occupancy.busy, ElementsAre(0, 1, 1, 0));
    EXPECT_EQ(capture.partialSweeps, 1U);
    EXPECT_EQ(capture.deadBins, 1U);
    EXPECT_THAT(GetErrorMessage([&] { ReadSpectrumCapture(file, {6}); }), HasSubstr("is nan"));
}

TEST_F(Traces, ARoundedBinWidthDoesNotChangeTheBinCount)
{
    // 2^18 bins make a row of 2 MiB. The widths 9.5367 and 7.6329 Hz round up and down.
    constexpr int BINS = 1 << 18;
    for (const int spanHz : {2'500'000, 2'000'920})
    {
        std::string row =
            std::format("2024-01-01, 10:00:00, 0, {}, {:.2f}, 1", spanHz, 1.0 * spanHz / BINS);
        for (int bin = 0; bin <= BINS; ++bin)
        {
            row += bin < BINS - 16 ? ", -50.00" : ", -10.00";
        }
        // The last 32 bins, of which the upper half is busy.
        const double lowHz = spanHz * (1 - (32.0 / BINS));
        EXPECT_THAT(ReadSpectrumCapture(CsvFile(WriteInput(row + "\n")), {2, {{lowHz, spanHz}}})
                        .occupancy.busy,
                    ElementsAre(0, 1));
    }
}

TEST_F(Traces, OccupancyIsInvertedRepeatedAndFitted)
{
    std::string text;
    for (int row = 0; row < 1000; ++row)
    {
        text += row % 20 < 15 ? "1\n" : "0\n";
    }
    const auto measureActivity = [&] {
        std::vector<uint8_t> busy;
        RunSlots(
            MakeSetup({{"Occupancy", WriteInput(text)}, {"EmbbUsers", "1"}, {"UrllcUsers", "0"}}),
            CreateScheduler("random"),
            60000,
            Scoring::FORMULAS,
            [&](const Episode&, const Observation& observation, const Outcome&) {
                busy.push_back(observation.busy[0]);
            });
        const double busyRatio = Share(std::count(busy.begin(), busy.end(), 1), busy.size());
        return std::pair(busyRatio, Share(std::ranges::unique(busy).begin() - busy.begin(), 60000));
    };
    EXPECT_EQ(measureActivity(), std::pair(0.75, 0.1));
    SetInput("OccupancyInput::FlipOccupancy", "true");
    SetInput("OccupancyInput::SweepSlots", "2");
    EXPECT_EQ(measureActivity(), std::pair(0.25, 0.05));
    SetInput("OccupancyInput::FitMarkov", "true");
    const auto [busyRatio, transitionRatio] = measureActivity();
    EXPECT_NEAR(busyRatio, 0.25, 0.03);
    EXPECT_NEAR(transitionRatio, 0.05, 0.004);
}

TEST_F(Traces, RequestsAreReadFromEquivalentFormats)
{
    const std::map<std::string, std::string> columns{
        {"a\nb\na\n", ""},
        {"time,Object,size\n1,a,5\n2,b,5\n3,a,5", ""},
        {"\xEF\xBB\xBFLog, by LBN\r\n\r\nt;LBN\r\n0,5;\"a\"\r\n;\r\n1,5; b\r\n2;a\r\n", "lbn"},
        {"1\ta\n2\tb\n3\ta\n", "2"},
        {"t,name\n1,a\n2,b\n3,a\n", "2"},
        {"#log 1 of 2\n 1  a 70\n 2  b 80\n10  a 70\n", "2"},
        {"7::a::5\n7::\"b\"::3\n8::a::1\n", "2"},
        {"::1 - [1/May/2024:10:00:00 +0000] \"a\" 200 - \"x; \\\"y\\\", z\"\n"
         "h.example - [1/May/2024:10:00:01 +0000] \"b\" 200 9 \"-\"\n"
         "h.example - [1/May/2024:10:00:02 +0000] \"a\" 200 9 \"x; y\"\n",
         "5"},
        {"time,object\n2024-05-01 10:00:00,a\n2024-05-01 10:00:01,b\n2024-05-01 10:00:02,a\n", ""},
        {"date,time,key\n2024-05-01,10:00:02,b\n2024-05-01,10:00:01,a\n2024-05-01,10:00:03,a\n",
         ""},
        {"date,key\n31/01/2024,a\n01/02/2024,b\n13/02/2024,a\n", ""},
        {"date,key\n12/31/2023,a\n1/2/2024,b\n2/1/2024,a\n", ""},
        {"time,key\n30 Apr 2024 23:59,a\n1 May 2024 00:01,b\n1 May 2024 00:02,a\n", ""},
        {"object,timestamp\nb,20\na,30\na,10\n", ""},
        {"b::1500000020\na::1500000030\na::1500000010\n", "1"},
        {"date,url\n2024-03-01T00:10:00Z,a\n2024-03-01T01:30:00+02:00,a\n2024-02-29T23:59:59.5Z,"
         "b\n",
         ""}};
    for (const auto& [text, column] : columns)
    {
        const RequestTrace trace = ReadRequestTrace(WriteInput(text), column);
        EXPECT_THAT(trace.requests, ElementsAre(0, 1, 0)) << text;
        EXPECT_THAT(trace.names, ElementsAre("a", "b")) << text;
    }
    const auto getError = [&](const std::string& text, const std::string& column) {
        return GetErrorMessage([&] { ReadRequestTrace(WriteInput(text), column); });
    };
    EXPECT_THAT(getError("t,lbn\n1,2\n", ""), HasSubstr("--requestColumn"));
    EXPECT_THAT(getError("t,lbn\n1,2\n", "id"), HasSubstr("no column 'id'"));
    EXPECT_THAT(getError("t,lbn\n1,2\n2,\n", "lbn"), HasSubstr("line 3: column 2 is empty"));
    EXPECT_THAT(getError("key\n4.29E+17\n", ""), HasSubstr("rounded by a spreadsheet"));
}

TEST_F(Traces, AnAmbiguousSeparatorNeedsTheOption)
{
    const std::string rows = "1,k;a,5\n2,k;b,5\n3,k;a,5\n";
    const auto readNames = [&](const std::string& text, const std::string& column) {
        return ReadRequestTrace(WriteInput(text), column).names;
    };
    EXPECT_THAT(readNames("t,key,size\n" + rows, ""), ElementsAre("k;a", "k;b"));
    EXPECT_THAT(readNames("url\nGET /a\nGET /b\n", ""), ElementsAre("GET /a", "GET /b"));
    EXPECT_THAT(GetErrorMessage([&] { readNames(rows, "2"); }),
                HasSubstr("choose one with --separator"));
    EXPECT_THAT(GetErrorMessage([&] { readNames("10:00:00,1 GET /a\n10:00:00,2 GET /b\n", "2"); }),
                HasSubstr("choose one with --separator"));
    EXPECT_THAT(GetErrorMessage([&] { readNames("1 a\n2 b\n", ""); }),
                HasSubstr("--requestColumn"));
    SetInput("TableInput::Separator", "comma");
    EXPECT_THAT(readNames(rows, "2"), ElementsAre("k;a", "k;b"));
    EXPECT_THAT(readNames("1;a\n2;b\n", "2"), ElementsAre("a", "b"));
    SetInput("TableInput::Separator", "none");
    EXPECT_THAT(readNames("1 a\n2 b\n", ""), ElementsAre("1 a", "2 b"));
    SetInput("TableInput::Separator", "commas");
    EXPECT_THAT(GetErrorMessage([&] { readNames(rows, "2"); }),
                HasSubstr("--separator=commas: expected"));
}

TEST_F(Traces, TheTimeColumnCanBeChosenOrIgnored)
{
    const std::string path = WriteInput("key,time,sent\na,3,2\nb,2,1\nc,1,3\n");
    EXPECT_THAT(ReadRequestTrace(path).names, ElementsAre("c", "b", "a"));
    EXPECT_THAT(ReadRequestTrace(path).orderNote, HasSubstr("'time' is out of order"));
    EXPECT_THAT(ReadRequestTrace(path, "", "sent").names, ElementsAre("b", "a", "c"));
    EXPECT_THAT(ReadRequestTrace(path, "", "none").names, ElementsAre("a", "b", "c"));
    EXPECT_THAT(GetErrorMessage([&] { ReadRequestTrace(path, "", "4"); }),
                HasSubstr("--requestTimeColumn=4"));
    EXPECT_THAT(GetErrorMessage([&] {
                    ReadRequestTrace(WriteInput("key,date\na,02/02/2024\nb,01/02/2024\n"));
                }),
                HasSubstr("line 3: the time column 'date' is out of order"));
    EXPECT_THAT(GetErrorMessage([&] { ReadRequestTrace(WriteInput("key,time\na,2\nb,1\nc,\n")); }),
                HasSubstr("line 4"));
}

TEST_F(Traces, LruHitsMatchAReferenceList)
{
    std::mt19937 random(1);
    std::string text = "key\n";
    std::list<uint32_t> list;
    uint64_t hits = 0;
    for (int request = 0; request < 6000; ++request)
    {
        const uint32_t id = random() % (1 + random() % 300);
        text += std::format("{}\n", id);
        hits += std::count(list.begin(), list.end(), id);
        list.remove(id);
        list.push_front(id);
        list.resize(std::min<size_t>(list.size(), 20));
    }
    SetInput("IotTraceInput::RequestTrace", WriteInput(text));
    EXPECT_EQ(MakeSwipt().traces.requests->split.evaluation.first, 4200U);
    SetInput("TraceActivity::Split", "0");
    const SwiptSetup setup = MakeSwipt({{"Placement", "lru"}, {"CacheSize", "20"}});
    const uint64_t episodes = setup.CountEpisodesPerPass({});
    EXPECT_EQ(RunSwiptSlots(setup, CreateSwiptScheduler("random"), episodes).totals.hits, hits);
    EXPECT_EQ(RunSwiptPackets(setup, CreateSwiptScheduler("random"), episodes).totals.hits, hits);
}

TEST_F(Traces, PowerTakesItsUnitFromTheHeading)
{
    for (const char* text : {"0.001\n0.01\n",
                             "time,Power (mW)\n1,1\n2,10\n",
                             "Day 1\nt;harvest_uW;remark\n1;1000,0;x\n2;10000\n",
                             "Power M W\n1\n10\n",
                             "power_milliwatt\n\" 1 \"\n10\n",
                             "P [dBm]\n0\n10\n",
                             "power_mW\n1,0\n10\n",
                             "power_mW,\n1,\n10,\n",
                             "Power (mW)\n1,00\n10,0\n",
                             "t power (mW)\n1 1\n2 10\n",
                             "Power/\xC2\xB5W\n1000\n10000\n",
                             "Harvested power, roof\nSite 3\ntime,power\ns,mW\n1,1\n2,10\n"})
    {
        EXPECT_THAT(ReadHarvestTrace(WriteInput(text)).watts,
                    testing::Pointwise(testing::DoubleNear(1e-12), {0.001, 0.01}))
            << text;
    }
    const std::map<std::string, std::string> errors{{"power\n1\n", "--harvestUnit"},
                                                    {"power (kW)\n1\n", "--harvestUnit"},
                                                    {"lux\n1\n", "--harvestUnit"},
                                                    {"# in mW\n1\n", "line 1: '# in mW' suggests"},
                                                    {"power (W/m2)\n1\n", "--panelArea"},
                                                    {"power_mW\n0,5\n1,7\n2,3\n", "--separator"},
                                                    {"t,power_W\n1,1\nTotal,1\n", "row of totals"},
                                                    {"power_W\n1\n-9999\n", "line 3"}};
    for (const auto& [text, message] : errors)
    {
        EXPECT_THAT(GetErrorMessage([&] { ReadHarvestTrace(WriteInput(text)); }),
                    HasSubstr(message));
    }
    EXPECT_THAT(ReadHarvestTrace(WriteInput("power\n2\n"), {.unit = "mW"}).watts,
                ElementsAre(2e-3));
    EXPECT_THAT(
        GetErrorMessage([&] { ReadHarvestTrace(WriteInput("power_uW\n2\n"), {.unit = "mW"}); }),
        HasSubstr("contradicts"));
}

TEST_F(Traces, IrradianceIsConvertedBelowALongPreamble)
{
    std::string text;
    for (int line = 0; line < 100; ++line)
    {
        text += std::format("Remark {} about the power of the site\n", line);
    }
    text += "123456,\"SOME TOWN\",-8.0\nDate,Time,GHI (W/m^2),GHI source,DNI (W/m^2)\n";
    for (int day = 0; day < 30; ++day)
    {
        text += "01/01/1990,01:00,-2,1,0\n01/01/1990,12:00,800,1,900\n";
    }
    for (const char* column : {"ghi", "3"})
    {
        const HarvestTrace trace = ReadHarvestTrace(WriteInput(text), {column, "", 0.01, 0.2});
        ASSERT_EQ(trace.watts.size(), 60U);
        EXPECT_EQ(trace.watts[0], 0);
        EXPECT_DOUBLE_EQ(trace.watts[1], 800 * 0.01 * 0.2);
        EXPECT_EQ(trace.negativeRows, 30U);
    }
    EXPECT_DOUBLE_EQ(
        ReadHarvestTrace(WriteInput("GHI\n100\n"), {"", "mW/cm2", 1e-4, 0.1}).watts.at(0),
        0.01);
}

TEST_F(Traces, TrainingAndEvaluationRowsAreDisjoint)
{
    const TraceSplit split(100, 0.7);
    for (uint32_t number = 0; number < 50; ++number)
    {
        const Random random = Random::ForStream(number);
        for (uint64_t step = 0; step < 500; ++step)
        {
            ASSERT_LT(split.Start(Episode::Numbered(number, true), random, 0, 3).GetRow(step), 70U);
            ASSERT_EQ(split.Start({}, random, number).GetRow(step), 70 + (number + step) % 30);
        }
    }
}

constexpr const char* NS2_TRACE = "$node_(0) set X_ 10\n$node_(0) set Y_ 20\n"
                                  "$node_(1) set X_ 60\n$node_(1) set Y_ 70\n"
                                  "$ns_ at 0.1 \"$node_(0) setdest 40 60 100\"\n"
                                  "$ns_ at 0.2 \"$node_(1) setdest 0 0 30\"\n"
                                  "$ns_ at 0.9 \"$node_(1) setdest 90 10 50\"\n";

TEST_F(Traces, MovementMatchesNs2MobilityHelper)
{
    const std::string path = WriteInput(NS2_TRACE);
    const NodeContainer nodes(2);
    Ns2MobilityHelper(path).Install(nodes.Begin(), nodes.End());
    const Movement movement(path, MakeSetup().layout);
    int compared = 0;
    for (int step = 0; step < 40; ++step)
    {
        Simulator::Stop(MilliSeconds(77));
        Simulator::Run();
        movement.ForEachUser(Simulator::Now().GetSeconds(), [&](uint32_t user, const Vector& at) {
            const Vector expected = nodes.Get(user)->GetObject<MobilityModel>()->GetPosition();
            EXPECT_LT(CalculateDistance(at, expected), 1e-6) << user << " in step " << step;
            ++compared;
        });
    }
    EXPECT_EQ(compared, 80);
    const auto getError = [&](const std::string& text) {
        return GetErrorMessage([&] { MakeSetup({{"Mobility", WriteInput(text)}}); });
    };
    EXPECT_THAT(getError("$node_(0) set X_ 1\n$node_(0) sett X_ 1\n"),
                HasSubstr("line 2: expected"));
    EXPECT_THAT(getError("$node_(999) set X_ 1\n"),
                HasSubstr("1000 nodes (ids 0 to 999), but the cell has 20 SUs and 10 PUs; add 970 "
                          "users with --embb"));
    EXPECT_THAT(MakeSetup({{"Mobility", WriteInput(NS2_TRACE)}}).notes, testing::SizeIs(1));
    EXPECT_THAT(
        MakeSetup({{"Mobility", WriteInput("$node_(1) set X_ 3075\n$node_(1) set Y_ 4050\n")}})
            .notes.back(),
        HasSubstr("up to 5.0 km"));
}

TEST_F(Traces, AScheduledSetTakesEffectAtItsTime)
{
    const std::string path = WriteInput("$node_(0) set X_ 10\n$ns_ at 2 \"$node_(0) set X_ 50\"\n");
    const Movement movement(path, MakeSetup().layout);
    movement.ForEachUser(1, [](uint32_t, const Vector& position) { EXPECT_EQ(position.x, 10); });
    movement.ForEachUser(2, [](uint32_t, const Vector& position) { EXPECT_EQ(position.x, 50); });
    // The manual describes this difference.
    const NodeContainer nodes(1);
    Ns2MobilityHelper(path).Install(nodes.Begin(), nodes.End());
    EXPECT_EQ(nodes.Get(0)->GetObject<MobilityModel>()->GetPosition().x, 50);
}

TEST_F(Traces, BothLevelsMoveUsersIdentically)
{
    SetInput("TraceActivity::Split", "0");
    const SlicingSetup setup = MakeSetup({{"Mobility", WriteInput(NS2_TRACE)}});
    std::array<std::vector<double>, 2> gains;
    for (const bool packets : {false, true})
    {
        RunAtLevel(packets,
                   setup,
                   CreateScheduler("round-robin"),
                   1000,
                   [&](const Episode&, const Observation& observation, const Outcome&) {
                       gains.at(packets ? 1 : 0).push_back(observation.sus[0].gain[0]);
                   });
    }
    EXPECT_THAT(gains[1], testing::Pointwise(testing::FloatEq(), gains[0]));
    EXPECT_GT(std::abs(std::log10(gains[0].back() / gains[0].front())), 0.5);
}

} // namespace
} // namespace support
