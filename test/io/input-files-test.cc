// SPDX-License-Identifier: GPL-2.0-only

#include "support/cells.h"

#include "ns3/cognitive-layout-file.h"
#include "ns3/cognitive-occupancy-file.h"
#include "ns3/cognitive-slicing-results.h"

namespace support
{

using testing::HasSubstr;

TEST(OccupancyFile, ReadsEquivalentFormats)
{
    const TempDirectory directory;
    std::vector<std::string> notes;
    const char* const unordered =
        "Channel;Busy;Time (s);Remark\n"
        "11;1;10;x\n11;0;9\n11;1;8\n1;0;10\n1;1;9\n1;0;8\n6;0;10\n6;0;9\n6;1;8\n";
    for (const char* text :
         {"0,1,1\n1,0,0\n0,0,1\n",
          "index,a,b,c\n1,0,1,1\n2,1,0,0\n3,0,0,1",
          "0,0,1,1\n1,1,0,0\n2,0,0,1\n",
          ",0,1,2\n0,0,1,1\n1,1,0,0\n2,0,0,1\n",
          "0,1,2\n0,1,1\n1,0,0\n0,0,1\n",
          "\xEF\xBB\xBFTime;A;B;C\r\n0,001;0;1;1\r\n;;;\r\n0,002;1,0;0;0\r\n0,003;0;0;1\r\n",
          "Roof, day 1\n\nslot\ta\tb\tc\n1\t0\t1\t1\n2\t1\t0\t0\n3\t0\t0\t1\n",
          "\"a\",\"b\",\"c\",\r\"0\", 1 ,TRUE,\r1.0,0,false,\r0,0,1,\r",
          "a,b,c,index,remark\n0,1,1,1,checked\n1,0,0,2\n0,0,1,3\n",
          "t,a,b,c\n#N/A,0,1,1\n2,1,0,0\n3,0,0,1\n",
          "2412,2417,2422\n0,1,1\n1,0,0\n0,0,1\n",
          "# a b c\n0.0e+00 1.0e+00 1.0e+00\n1.0e+00 0.0e+00 0.0e+00\n0.0e+00 0.0e+00 1.0e+00\n",
          "Day 1 on the roof\n slot  a  b  c\n    1  0  1  1\n    2  1  0  0\n    3  0  0  1\n",
          "slot,channel,busy\n0,0,0\n0,1,1\n0,2,1\n1,0,1\n1,1,0\n1,2,0\n2,0,0\n2,1,0\n2,2,1\n",
          unordered,
          "12:00:01,0,1,1\n12:00:02,1,0,0\n12:00:03,0,0,1\n"})
    {
        const Occupancy occupancy =
            ReadOccupancy(CsvFile(directory.Write("busy.csv", text)), notes);
        EXPECT_EQ(occupancy.channels, 3U) << text;
        EXPECT_THAT(occupancy.busy, testing::ElementsAre(0, 1, 1, 1, 0, 0, 0, 0, 1)) << text;
    }
}

TEST(OccupancyFile, ErrorsNameTheLine)
{
    const TempDirectory directory;
    const std::map<std::string, std::string> errors{
        {"a,b\r\n0,1\r\n\r\n0,2\r\n", "busy.csv, line 4: column 2 is '2'"},
        {"0,1\n1,1\n7,0\n0,0\n", "line 3: column 1 is '7'"},
        {"0,1,1\n0,1\n", "line 2: column 3 is empty"},
        {"1,x,0\n1,1,0\n", "line 1: column 2"},
        {"a,b,c\n0,1\n0,1\n", "line 2: column 3 is empty"},
        {"a,b\n", "no rows"},
        {"0,0,1\n0,1,1\n1,0,0\n1,1,1\n2,0,0\n2,1,0\n", "add the header slot,channel,busy"},
        {"slot,channel,busy\n0,0,1\n0,1,1\n1,0,0\n", "3 rows for 2 slots and 2 channels"},
        {"slot,channel,busy\n0,0,1\n0,1,1\n0,1,0\n", "line 4: a second row"},
        {"slot,channel,a,b\n0,0,1,1\n0,1,1,1\n", "line 1: a table with a column 'channel'"},
        {"", "no rows"},
        {std::string("0\0,\0", 4), "UTF-8"},
        {"0,\"1\n", "never closed"}};
    std::vector<std::string> notes;
    for (const auto& error : errors)
    {
        EXPECT_THAT(GetErrorMessage([&] {
                        ReadOccupancy(CsvFile(directory.Write("busy.csv", error.first)), notes);
                    }),
                    HasSubstr(error.second));
    }
    EXPECT_THAT(GetErrorMessage([&] { ReadOccupancy(CsvFile(directory / "none.csv"), notes); }),
                HasSubstr("none.csv: No such file"));
}

TEST(LayoutFile, ReadsEquivalentFormats)
{
    const TempDirectory directory;
    for (const char* text :
         {"Role,X (m),Y [m],Deadline (ms)\npbs,0,0\ncbs,9,0\nurllc,1.5,2,4\npu,3,4\nembb,5,6\n",
          "role x (m) y_km deadline_ms\npbs 0 0\ncbs 9 0\nurllc 1.5 0.002 4\npu 3 0.004\nembb 5 "
          "0.006\n",
          "role,x,y,deadline_ms\npbs,0,0\ncbs,9,0\nurllc,1.5,2,4\npu,3,4\nembb,5,6,\n",
          "My cell\r\n\r\nY;Role;X;Deadline ms;Remark\r\n0;PBS;0\r\n0;CBS;9\r\n2;URLLC;1,5;4;\"a; "
          "b\"\r\n4; Pu ;3\r\n6;eMBB;5;;x\r\n"})
    {
        const Layout layout = MakeSetup({{"Layout", directory.Write("cell.csv", text)}}).layout;
        ASSERT_EQ(layout.sus.size(), 2U);
        EXPECT_EQ(layout.cbs, Vector(9, 0, 0));
        EXPECT_EQ(layout.pus.at(0).position, Vector(3, 4, 0));
        EXPECT_EQ(layout.sus[0].position, Vector(1.5, 2, 0));
        EXPECT_DOUBLE_EQ(layout.sus[0].profile.deadlineS, 0.004);
        EXPECT_EQ(layout.sus[0].profile.packetBytes, 64);
        EXPECT_EQ(layout.sus[1].profile.deadlineS, 1);
    }
}

TEST(LayoutFile, ErrorsNameTheLine)
{
    const TempDirectory directory;
    const std::string stations = "role,x,y,min_rate_bps\npbs,0,0\ncbs,1,1\n";
    const std::map<std::string, std::string> errors{
        {stations + "drone,1,1\n", "cell.csv, line 4: role is 'drone'"},
        {stations + "embb,1,nan\n", "line 4: y is 'nan'"},
        {stations + "embb,1\n", "line 4: y is empty"},
        {stations + "embb,1,1,-5\n", "min_rate_bps is -5"},
        {stations + "embb,1,1,\"100,000\"\n", "ambiguous"},
        {stations + "embb,1,5,2,5\n", "decimal comma"},
        {"role;x;y\npbs;1,5;250.000\n", "ambiguous"},
        {stations + "cbs,2,2\n", "a second cbs"},
        {stations, "no row with the role embb"},
        {"role,x,y\nembb,1,1\n", "no row with the role pbs"},
        {"x,y\n1,1\n", "no header"},
        {"role,x,y\npbs,-73.98,40.75\ncbs,-73.97,40.75\nembb,-73.975,40.76\n",
         "looks like degrees"},
        {"role,lon,lat\npbs,1,2\n", "not in degrees"},
        {"role,x,y,z (ft)\npbs,1,2,3\n", "'z (ft)' is not in m or km"}};
    for (const auto& error : errors)
    {
        EXPECT_THAT(GetErrorMessage(
                        [&] { MakeSetup({{"Layout", directory.Write("cell.csv", error.first)}}); }),
                    HasSubstr(error.second));
    }
}

TEST(LayoutFile, HeightsEnterThePathLossAndTheSavedLayout)
{
    const TempDirectory directory;
    const auto makeSetup = [&](const std::string& rows) {
        return MakeSetup({{"Layout", directory.Write("cell.csv", "role,x,y,z\npbs,0,0\n" + rows)}});
    };
    const auto getGain = [](const SlicingSetup& setup) {
        double gain = 0;
        RunSlots(setup,
                 CreateScheduler("random"),
                 1,
                 Scoring::FORMULAS,
                 [&](const Episode&, const Observation& observation, const Outcome&) {
                     gain = observation.sus[0].gain[0];
                 });
        return gain;
    };
    // 40 m on the ground and 30 m in height are 50 m, and the path-loss exponent is 3.
    const SlicingSetup flat = makeSetup("cbs,100,0\nembb,140,0\n");
    const SlicingSetup raised = makeSetup("cbs,100,0,31.5\nembb,140,0,1.5\n");
    EXPECT_NEAR(getGain(raised) / getGain(flat), std::pow(40.0 / 50, 3), 1e-6);

    EXPECT_THAT(TabulateLayout(flat.layout).header, testing::Not(testing::Contains("z")));
    TabulateLayout(raised.layout).WriteCsv(directory / "saved.csv");
    EXPECT_EQ(MakeSetup({{"Layout", directory / "saved.csv"}}).layout.cbs, Vector(100, 0, 31.5));
}

} // namespace support
