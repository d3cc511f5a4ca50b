// SPDX-License-Identifier: GPL-2.0-only

// MulticellScenario's tables and report sections.

#include "cognitive-multicell-scenario.h"

#include "ns3/cognitive-evaluation-transfer.h"
#include "ns3/cognitive-html-report.h"
#include "ns3/cognitive-multicell-layout.h"
#include "ns3/cognitive-multicell-metrics.h"
#include "ns3/cognitive-run-results.h"
#include "ns3/cognitive-text.h"

#include <algorithm>
#include <array>
#include <format>
#include <ranges>

namespace ns3::cognitive
{

namespace
{

/// One row of Nasir and Guo's results, in bit/s/Hz per link.
struct PublishedMulticellResult
{
    uint32_t cellCount;
    uint32_t linkCount;
    uint32_t subbandCount;
    double learner;
    double fp;
};

constexpr std::array<PublishedMulticellResult, 6> PUBLISHED_MULTICELL_RESULTS{
    {{5, 20, 1, 1.51, 1.58},
     {5, 20, 2, 2.63, 2.66},
     {5, 20, 4, 4.57, 3.81},
     {10, 50, 1, 1.26, 1.31},
     {10, 50, 4, 3.34, 2.90},
     {10, 50, 10, 5.71, 4.44}}};

Table
TabulateFirstLayout(const MulticellSetup& setup, const MulticellDetails& details)
{
    const MulticellLayout layout = MulticellLayout::Draw(setup, {});
    Table table{{"role", "index", "cell", "x", "y", "spectral_efficiency"}, {}};
    const auto addRow = [&](const char* role, uint32_t index, const Vector2D& position) -> auto& {
        return table.rows.emplace_back(std::vector<std::string>{role,
                                                                std::to_string(index),
                                                                "",
                                                                FormatDouble(position.x),
                                                                FormatDouble(position.y),
                                                                ""});
    };
    for (uint32_t cell = 0; cell < setup.cellCount; ++cell)
    {
        addRow("station", cell, layout.transmitters[cell])[2] = std::to_string(cell);
    }
    for (uint32_t link = 0; link < setup.linkCount; ++link)
    {
        std::vector<std::string>& row = addRow("receiver", link, layout.receivers[link]);
        row[2] = std::to_string(link / setup.GetLinksPerCell());
        row[5] = FormatFloat(details.firstLinkRates.at(link));
    }
    for (uint32_t pu = 0; pu < setup.puCount; ++pu)
    {
        addRow("pu_transmitter", pu, layout.transmitters[setup.cellCount + pu]);
        addRow("pu_receiver", pu, layout.receivers[setup.linkCount + pu]);
    }
    return table;
}

Table
TabulateLayoutRates(const RunResults& results)
{
    Table table{{"layout"}, {}};
    for (const Evaluation& evaluation : results.evaluations)
    {
        table.header.push_back(evaluation.name);
        const std::vector<double>& rates = evaluation.GetDetails<MulticellDetails>().layoutRates;
        for (size_t layout = 0; layout < rates.size(); ++layout)
        {
            if (layout == table.rows.size())
            {
                table.rows.push_back({std::to_string(layout)});
            }
            table.rows[layout].push_back(FormatFloat(rates[layout]));
        }
    }
    return table;
}

Plot
PlotMulticellLayout(const MulticellSetup& setup, const MulticellDetails& details)
{
    const MulticellLayout layout = MulticellLayout::Draw(setup, {});
    Plot plot("x (m)", "y (m)", 560);
    plot.Set("size ratio -1")
        .Set("offsets graph 0.03, graph 0.03, graph 0.03, graph 0.03")
        .Set("cblabel 'bit/s/Hz'")
        .Set(std::format("cbrange [0:{}]", details.rateBinWidth * MulticellDetails::RATE_BIN_COUNT))
        .Set(std::format("palette defined (0 {}, 1 {})", color::ORANGE, color::BLUE));
    Plot::Rows edges;
    Plot::Rows stations;
    for (const Vector2D& center : layout.transmitters | std::views::take(setup.cellCount))
    {
        stations.push_back({center.x, center.y});
        for (uint32_t corner = 0; corner < 6; ++corner)
        {
            const Vector2D start = center + ComputeHexagonCorner(corner, setup.apothemM);
            const Vector2D end = center + ComputeHexagonCorner(corner + 1, setup.apothemM);
            edges.push_back({start.x, start.y, end.x - start.x, end.y - start.y});
        }
    }
    Plot::Rows receivers;
    for (const auto& [position, rate] : std::views::zip(layout.receivers, details.firstLinkRates))
    {
        receivers.push_back({position.x, position.y, rate});
    }
    Plot::Rows pus;
    for (const Vector2D& position : layout.receivers | std::views::drop(setup.linkCount))
    {
        pus.push_back({position.x, position.y});
    }
    return plot.Add(edges, std::format("vectors nohead lc {}", color::GREY), "", "1:2:3:4")
        .Add(stations, std::format("points pt 9 ps 1.2 lc {}", color::BLACK), "station")
        .Add(receivers, "points pt 7 ps 0.9 lc palette", "receiver", "1:2:3")
        .Add(pus, std::format("points pt 5 lc {}", color::RED), "PU receiver");
}

Plot
PlotLinkRateCdf(const RunResults& results)
{
    Plot plot("mean spectral efficiency of a link (bit/s/Hz)", "CDF");
    plot.Set("yrange [0:1]");
    for (const auto& [index, evaluation] : std::views::enumerate(results.evaluations))
    {
        const auto& details = evaluation.GetDetails<MulticellDetails>();
        const size_t total = details.layoutRates.size() * details.firstLinkRates.size();
        Plot::Rows points{{0, 0}};
        uint64_t count = 0;
        for (const uint64_t binCount : details.rateHistogram)
        {
            count += binCount;
            points.push_back(
                {details.rateBinWidth * static_cast<double>(points.size()), Share(count, total)});
        }
        plot.Add(points, "lines " + Plot::GetSeriesStyle(index), evaluation.name);
    }
    return plot;
}

Table
TabulatePublishedResults(const MulticellSetup& setup, const RunResults& results)
{
    const Evaluation& chosen = results.evaluations[0];
    const Evaluation* fp = results.Find("fp");
    Table table{{"cells, links, subbands",
                 "published learner",
                 "published FP",
                 "learner / FP",
                 chosen.name + " in this run",
                 chosen.name + " / fp"},
                {}};
    for (const PublishedMulticellResult& row : PUBLISHED_MULTICELL_RESULTS)
    {
        const bool isComparable = row.cellCount == setup.cellCount &&
                                  row.linkCount == setup.linkCount &&
                                  row.subbandCount == setup.subbandCount && setup.puCount == 0;
        const double score = isComparable ? results.GetScore(chosen) : NAN;
        table.rows.push_back(
            {std::format("{}, {}, {}", row.cellCount, row.linkCount, row.subbandCount),
             FormatDecimals(row.learner, 2),
             FormatDecimals(row.fp, 2),
             FormatPercent(row.learner / row.fp, 0),
             FormatDecimals(score, 2),
             FormatPercent(fp != nullptr ? score / results.GetScore(*fp) : NAN, 0)});
    }
    return table;
}

const EvaluationTransfer MULTICELL_TRANSFER(
    {MulticellScenario::GetTypeId()},
    [](const Scenario& /*scenario*/, Evaluation& evaluation, ProcessArchive& archive) {
        auto& [layoutRates, firstLinkRates, rateHistogram, rateBinWidth] =
            archive.IsRestoring() ? evaluation.details.emplace<MulticellDetails>()
                                  : std::any_cast<MulticellDetails&>(evaluation.details);
        archive(layoutRates, firstLinkRates, rateHistogram, rateBinWidth);
    });

} // namespace

void
MulticellScenario::Summarize(RunResults& results) const
{
    results.description =
        std::format("{} links in {} cells share {} subbands{}. The results are means over {} "
                    "layouts that training does not use, at the {} level.",
                    m_setup.linkCount,
                    m_setup.cellCount,
                    m_setup.subbandCount,
                    m_setup.puCount > 0 ? std::format(" with {} PUs", m_setup.puCount) : "",
                    m_setup.layoutCount,
                    results.level == Level::SLOT ? "slot" : "packet");
    results.findings.emplace_back(
        "solver, fp, wmmse and fp-delayed are centralized: they know every gain. solver finds a "
        "local optimum, not an upper bound.");
    if (results.level == Level::PACKET)
    {
        results.findings.emplace_back(
            "Spectral efficiency is that of the grants, with or without queued packets. Maximizing "
            "it starves weak links, whose packets are delayed or dropped.");
    }
    results.tables["layout.csv"] =
        TabulateFirstLayout(m_setup, results.evaluations[0].GetDetails<MulticellDetails>());
    results.tables["layouts.csv"] = TabulateLayoutRates(results);
}

void
MulticellScenario::AddReportSections(const RunResults& results, HtmlReport& report) const
{
    const Evaluation& chosen = results.evaluations[0];
    report.AddFigure(results.PlotScores(), "");
    report.AddHeading("Layout");
    report.AddFigure(
        PlotMulticellLayout(m_setup, chosen.GetDetails<MulticellDetails>()),
        std::format("The first layout, with each link's mean spectral efficiency under {}.",
                    chosen.name));
    report.AddHeading("Rate distribution");
    report.AddFigure(PlotLinkRateCdf(results), "One sample per link and layout.");
    if (results.training)
    {
        report.AddHeading("Learning");
        report.AddFigure(results.PlotCurve(0,
                                           "slot",
                                           "bit/s/Hz per link",
                                           [&](const Evaluation& reference) {
                                               return results.GetScore(reference);
                                           }),
                         "Exploration and each layout's warm-up included.");
    }
    report.AddHeading("Published results");
    report.AddTable(TabulatePublishedResults(m_setup, results));
    report.AddParagraph(
        "In bit/s/Hz per link, from Nasir and Guo, \"Deep Reinforcement Learning for Joint "
        "Spectrum "
        "and Power Allocation in Cellular Networks\" (2021). That is not quite the same "
        "experiment: "
        "the figures are means over 10 layouts, the authors' fading has a mean power of 4/pi, and "
        "their random scheduler is sometimes silent. With one subband our FP is 5 to 14% above "
        "theirs, so also compare each learner with its own FP: theirs reaches 96%. With several "
        "subbands the two FPs are different baselines, since ours first selects subbands by SINR. "
        "Their training takes hours. The comparison holds only for the default radio settings, "
        "without PUs.");
}

} // namespace ns3::cognitive
