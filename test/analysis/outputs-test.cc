// SPDX-License-Identifier: GPL-2.0-only

#include "support/cells.h"

#include "ns3/cognitive-html-report.h"
#include "ns3/cognitive-output-directory.h"
#include "ns3/cognitive-output-file.h"
#include "ns3/cognitive-slicing-results.h"

#include <nlohmann/json.hpp>

namespace support
{

using testing::HasSubstr;
using testing::Not;

TEST(HtmlReport, EscapesUserText)
{
    const TempDirectory directory;
    const std::string unsafeText =
        "<script>x</script>' `touch " + directory / "ran" + "` \"\n!touch " + directory / "ran";
    HtmlReport report(unsafeText);
    report.AddParagraph(unsafeText);
    report.AddTable({{unsafeText}, {{unsafeText}}});
    report.AddFigure(Plot(unsafeText, "y").Add({{0, 0}, {1, 1}}, "lines", unsafeText), unsafeText);
    report.Write(directory / "report.html");
    const std::string page = ReadFile(directory / "report.html");
    EXPECT_THAT(page, Not(HasSubstr("<script")));
    EXPECT_THAT(page, HasSubstr("<svg"));
    EXPECT_FALSE(std::filesystem::exists(directory / "ran"));
}

TEST(Table, CsvQuotesSpecialCharacters)
{
    const TempDirectory directory;
    Table{{"a", "b"}, {{"x,\"y\"", FormatDouble(0.1)}, {FormatDouble(NAN), ""}}}.WriteCsv(
        directory / "table.csv");
    EXPECT_EQ(ReadFile(directory / "table.csv"), "a,b\n\"x,\"\"y\"\"\",0.1\n,\n");
    EXPECT_THAT(GetErrorMessage([&] { Table{{"a"}, {}}.WriteCsv(directory / "absent/table.csv"); }),
                HasSubstr("absent/table.csv"));
}

TEST(Table, LayoutCsvRoundTrips)
{
    const TempDirectory directory;
    const SlicingSetup generated = MakeSetup({{"UrllcDeadlineMs", "4"}});
    TabulateLayout(generated.layout).WriteCsv(directory / "layout.csv");
    const auto objective = [](const SlicingSetup& setup) {
        return RunSlots(setup, CreateScheduler("round-robin"), 500, Scoring::QUEUES)
            .GetScore()
            .objective;
    };
    EXPECT_EQ(objective(MakeSetup({{"Layout", directory / "layout.csv"}})), objective(generated));
}

TEST(OutputDirectory, ReplacesAnEarlierRunOnlyWithOverwriteAndOnCommit)
{
    const TempDirectory directory;
    const auto run = [&](const std::string& file, bool overwrite, bool succeed) {
        OutputDirectory results(directory / "run", "slicing", overwrite);
        WriteFileAtomically(results.GetStagingPath(file), "data");
        if (succeed)
        {
            results.Commit({{"file", file}});
        }
    };
    run("first.csv", false, true);
    directory.Write("run/notes.txt", "mine");
    EXPECT_THAT(GetErrorMessage([&] { run("second.csv", false, true); }), HasSubstr("--overwrite"));
    run("second.csv", true, false);
    EXPECT_EQ(ReadFile(directory / "run/first.csv"), "data");
    run("second.csv", true, true);
    EXPECT_FALSE(std::filesystem::exists(directory / "run/first.csv"));
    EXPECT_EQ(ReadFile(directory / "run/notes.txt"), "mine");
    EXPECT_THAT(ReadFile(directory / "run/summary.json"), HasSubstr("\"format_version\": 1"));
}

} // namespace support
