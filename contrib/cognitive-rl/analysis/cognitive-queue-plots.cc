// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-queue-plots.h"

#include "ns3/cognitive-error.h"

namespace ns3::cognitive
{

namespace
{

const char*
GetVariantColor(size_t variant)
{
    return std::array{color::BLACK,
                      color::BLUE,
                      "'#56b4e9'",
                      color::GREEN,
                      color::ORANGE,
                      color::RED,
                      "'#cc79a7'"}
        .at(variant);
}

/// @return (load, mean delay in ms) at the loads where `formula` is stable.
template <typename Formula>
Plot::Rows
SweepLoad(QueueCase link, Formula formula)
{
    Plot::Rows rows;
    for (int percent = 8; percent <= 96; percent += percent < 80 ? 8 : 2)
    {
        link.load = percent / 100.0;
        if (const std::optional<double> delayS = formula(QueuePrediction(link)))
        {
            rows.push_back({link.load, 1e3 * *delayS});
        }
    }
    return rows;
}

} // namespace

Plot
PlotMeanDelays(const std::vector<QueueResult>& results)
{
    Plot plot("load", "mean delay (ms)", 520);
    plot.Set("logscale y").Set("xrange [0:1]").Set("pointintervalbox 0");
    for (size_t first = 0, next = 0, variant = 0; first < results.size(); first = next, ++variant)
    {
        Plot::Rows points;
        for (; next < results.size() && results[next].variant == results[first].variant; ++next)
        {
            if (const QueueResult& result = results[next]; result.GetMeanDelayS())
            {
                points.push_back({result.link.load,
                                  1e3 * *result.GetMeanDelayS(),
                                  1e3 * std::min(result.measured.delays.marginS.value_or(0),
                                                 *result.GetMeanDelayS() / 1.5)});
            }
        }
        plot.Add(points,
                 std::format("yerrorbars pt 7 ps 0.6 lc {}", GetVariantColor(variant)),
                 results[first].variant,
                 "1:2:3");
        const QueueCase& link = results[first].link;
        const auto addCurve = [&](const char* title, int dashType, auto formula) {
            plot.Add(SweepLoad(link, formula),
                     std::format("lines dt {} lc {}", dashType, GetVariantColor(variant)),
                     title);
        };
        if (variant == 0)
        {
            addCurve("M/M/1", 1, [](const auto& model) { return model.mm1.GetMeanDelayS(); });
        }
        else if (variant == 1)
        {
            addCurve("M/G/1", 1, std::mem_fn(&QueuePrediction::mg1S));
        }
        else if (link.primary && !link.fading)
        {
            addCurve("on/off model", 1, std::mem_fn(&QueuePrediction::onOffS));
        }
        else if (link.buffer != QueueCase::UNBOUNDED_BUFFER)
        {
            addCurve("M/M/1/K", 2, [](const auto& model) { return model.mm1k->GetMeanDelayS(); });
        }
    }
    return plot;
}

void
AddMm1Ccdf(Plot& plot, const Mm1& mm1, double minRatio)
{
    minRatio = std::min(minRatio, 0.1);
    plot.Set("logscale y")
        .Set(std::format("yrange [{:g}:1]", minRatio))
        .Set("format y '%g'")
        .Set("xrange [0:*]");
    if (const auto endS = mm1.GetDelayQuantileS(1 - minRatio))
    {
        plot.Add({{0, 1}, {1e3 * *endS, minRatio}},
                 std::format("lines dt 2 lw 2 lc {}", color::GREY),
                 "M/M/1");
    }
}

Plot
PlotDelayCcdfs(const std::vector<QueueResult>& results)
{
    Plot plot("delay (ms)", "P(delay > x)", 440);
    double minRatio = 1;
    for (size_t variant = 0; variant < results.size(); ++variant)
    {
        const LogHistogram& delays = results[variant].measured.delays.delaysS;
        const double minResolvedRatio = Share(10, delays.GetCount());
        Plot::Rows ccdf;
        for (const LogHistogram::Point& point : delays.GetTail())
        {
            if (results[variant].IsStable() && point.ratioAbove >= minResolvedRatio)
            {
                ccdf.push_back({1e3 * point.value, point.ratioAbove});
            }
        }
        minRatio = ccdf.empty() ? minRatio : std::min(minRatio, minResolvedRatio);
        plot.Add(ccdf,
                 std::format("lines lw 2 lc {}", GetVariantColor(variant)),
                 results[variant].variant);
    }
    AddMm1Ccdf(plot, results[0].predicted.mm1, minRatio);
    return plot;
}

} // namespace ns3::cognitive
