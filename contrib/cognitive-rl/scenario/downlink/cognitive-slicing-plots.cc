// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-slicing-plots.h"

#include <map>
#include <set>

namespace ns3::cognitive
{

namespace
{

const char*
GetSliceColor(Role role)
{
    return role == Role::EMBB ? color::BLUE : color::ORANGE;
}

const char*
GetSliceLabel(Role role)
{
    return role == Role::EMBB ? "eMBB" : "URLLC";
}

} // namespace

Plot
PlotLayout(const Layout& layout)
{
    constexpr size_t MAX_LABELED_USERS = 60;
    Plot plot("x (m)", "y (m)", 560);
    plot.Set("offsets 5, 5, 5, 5").Set("size ratio -1").Set("autoscale fix");
    std::map<Role, Plot::Rows> points;
    for (const auto* users : {&layout.pus, &layout.sus})
    {
        for (size_t i = 0; i < users->size(); ++i)
        {
            const PlacedUser& user = (*users)[i];
            points[user.profile.role].push_back({user.position.x, user.position.y});
            if (users->size() <= MAX_LABELED_USERS)
            {
                plot.Set(std::format("label '{}{}' at {},{} offset 0.7,0 font ',10'",
                                     users == &layout.pus ? "pu" : "su",
                                     i,
                                     FormatDouble(user.position.x),
                                     FormatDouble(user.position.y)));
            }
        }
    }
    plot.Add({{layout.pbs.x, layout.pbs.y}},
             std::format("points pt 9 ps 1.8 lc {}", color::GREY),
             "PBS");
    Plot::Rows stations{{layout.cbs.x, layout.cbs.y}};
    for (const Vector& cbs : layout.otherCbss)
    {
        stations.push_back({cbs.x, cbs.y});
    }
    plot.Add(stations, std::format("points pt 9 ps 1.8 lc {}", color::BLACK), "CBS");
    plot.Add(points[Role::PU], std::format("points pt 5 ps 0.8 lc {}", color::GREY), "PU");
    for (const Role slice : {Role::EMBB, Role::URLLC})
    {
        plot.Add(points[slice],
                 std::format("points pt 7 ps 0.9 lc {}", GetSliceColor(slice)),
                 GetSliceLabel(slice));
    }
    Plot::Rows transmitters;
    Plot::Rows receivers;
    for (const PlacedPair& pair : layout.pairs)
    {
        transmitters.push_back({pair.transmitter.x, pair.transmitter.y});
        receivers.push_back({pair.receiver.x, pair.receiver.y});
    }
    plot.Add(receivers, std::format("points pt 12 ps 0.9 lc {}", color::GREEN), "IoT receiver")
        .Add(transmitters,
             std::format("points pt 13 ps 0.5 lc {}", color::GREEN),
             "IoT transmitter");
    return plot;
}

Plot
PlotBatteries(const SlicingMetrics& metrics)
{
    constexpr size_t MAX_SHOWN = 6;
    Plot plot("time (s)", "battery (uJ)", 300);
    plot.Set("yrange [0:*]");
    for (size_t pair = 0; pair < std::min(metrics.pairs.size(), MAX_SHOWN); ++pair)
    {
        Plot::Rows levels;
        for (size_t sample = 0; sample < metrics.batteries.size(); ++sample)
        {
            levels.push_back({static_cast<double>(10 * sample) * metrics.cell.slotS,
                              1e6 * metrics.batteries[sample][pair]});
        }
        plot.Add(levels, "lines " + Plot::GetSeriesStyle(pair), std::format("iot{}", pair));
    }
    return plot;
}

Plot
PlotChannelUse(const SlicingMetrics& metrics)
{
    constexpr uint32_t MAX_SHOWN = 50;
    const uint32_t channels = std::min(metrics.cell.band.channels, MAX_SHOWN);
    Plot::Rows busy;
    Plot::Rows iot;
    std::map<Role, Plot::Rows> granted;
    for (size_t slot = 0; slot < metrics.firstSlots.size(); ++slot)
    {
        const SlicingMetrics::Snapshot& snapshot = metrics.firstSlots[slot];
        const auto t = static_cast<double>(slot);
        for (uint32_t k = 0; k < channels; ++k)
        {
            if (snapshot.busy[k] != 0)
            {
                busy.push_back({t, static_cast<double>(k)});
            }
        }
        ForEachGrant(snapshot, [&](uint32_t su, const auto& grant) {
            granted[metrics.sus[su].profile.role].push_back(
                {t, static_cast<double>(grant.channel)});
        });
        for (const int32_t channel : snapshot.pairChannels)
        {
            if (channel != NO_CHANNEL)
            {
                iot.push_back({t, static_cast<double>(channel)});
            }
        }
    }
    Plot plot("slot", "channel", 420);
    plot.Set(std::format("xrange [-0.5:{}-0.5]", metrics.firstSlots.size()))
        .Set(std::format("yrange [-0.5:{}-0.5]", channels))
        .Set("style fill solid noborder")
        .Set("grid noxtics noytics")
        .Set(std::format("ytics {}", channels / 10 + 1));
    plot.Add(busy,
             std::format("boxxyerror lc {}", color::LIGHT_GREY),
             "PU busy",
             "1:2:(0.5):(0.5)");
    // Each slice fills half of a box, so that a shared channel shows both.
    plot.Add(granted[Role::EMBB],
             std::format("boxxyerror lc {}", GetSliceColor(Role::EMBB)),
             "eMBB",
             "1:($2+0.19):(0.4):(0.18)");
    plot.Add(granted[Role::URLLC],
             std::format("boxxyerror lc {}", GetSliceColor(Role::URLLC)),
             "URLLC",
             "1:($2-0.19):(0.4):(0.18)");
    plot.Add(iot, std::format("boxxyerror lc {}", color::GREEN), "IoT", "1:2:(0.4):(0.18)");
    return plot;
}

Plot
PlotDelays(const RunResults& results, Role slice)
{
    Plot plot(std::format("{} delay (ms)", GetSliceLabel(slice)), "P(delay > x)", 340);
    double minRatio = 1;
    for (size_t i = 0; i < results.evaluations.size(); ++i)
    {
        const FlowStats packets = GetSlicingMetrics(results.evaluations[i]).GetPackets(slice);
        const double delivered = Share(packets.delivered, packets.resolved);
        Plot::Rows ccdf;
        for (const LogHistogram::Point& point : packets.delayS.GetTail())
        {
            ccdf.push_back({1e3 * point.value, 1 - delivered + delivered * point.ratioAbove});
        }
        if (!ccdf.empty())
        {
            minRatio = std::min(minRatio, ccdf.back()[1] / 2);
        }
        plot.Add(ccdf,
                 std::format("lines lw 2 lc {}", color::GetSeriesColor(i)),
                 results.evaluations[i].name);
    }
    std::set<double> deadlinesS;
    for (const SlicingMetrics::Su& user : GetSlicingMetrics(results.evaluations[0]).sus)
    {
        if (user.profile.role == slice)
        {
            deadlinesS.insert(user.profile.deadlineS);
        }
    }
    if (minRatio < 1)
    {
        const double minDeadlineMs = 1e3 * *deadlinesS.begin();
        plot.Add({{minDeadlineMs, minRatio}, {minDeadlineMs, 1}},
                 std::format("lines dt 2 lc {}", color::BLACK),
                 deadlinesS.size() > 1 ? "shortest deadline" : "deadline");
    }
    plot.Set("logscale xy")
        .Set(std::format("yrange [{:g}:1.2]", minRatio))
        .Set("format '%g'")
        .Set("xrange [*<0.1:2000<*]");
    return plot;
}

Plot
PlotInterference(const SlicingMetrics& metrics)
{
    constexpr double DYNAMIC_RANGE_DB = 40;
    const double limitDb = LinearToDb(metrics.cell.inrLimit);
    Plot::Rows maxInrsDb;
    for (size_t i = 0; i < metrics.worstInrs.size(); ++i)
    {
        if (metrics.worstInrs[i] > 0)
        {
            maxInrsDb.push_back(
                {static_cast<double>(i * metrics.slotsPerInterval),
                 std::max(LinearToDb(metrics.worstInrs[i]), limitDb - DYNAMIC_RANGE_DB)});
        }
    }
    const auto end = static_cast<double>(metrics.slots);
    Plot plot("slot", "maximum INR (dB)", 320);
    plot.Set(std::format("xrange [-1:{:g}]", end))
        .Set(std::format("yrange [*<{:g}:{:g}<*]", limitDb - 5, limitDb + 3));
    plot.Add({{-1, limitDb}, {end, limitDb}},
             std::format("lines lw 2 lc {}", color::RED),
             "limit (C3)");
    plot.Add(maxInrsDb, std::format("points pt 7 ps 0.5 lc {}", color::BLUE), "at a busy PU");
    return plot;
}

} // namespace ns3::cognitive
