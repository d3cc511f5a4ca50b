// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-slot-trace.h"

#include "ns3/cognitive-text.h"

#include <cmath>
#include <format>
#include <ranges>
#include <utility>

namespace ns3::cognitive
{

namespace
{

/// A link's columns. NaN is an empty field.
struct TracedLink
{
    std::string name;
    int32_t requestedChannel;
    double requestedPowerW;
    int32_t channel;
    double powerW;
    double sinr = NAN;
    double rateBps = NAN;
    const QueueState* queue = nullptr;
    double batteryJ = NAN;
    const IotOutcome* iot = nullptr;
};

std::vector<std::string>
FormatTracedLink(const TracedLink& link, const Observation& observation)
{
    const auto formatChannel = [](int32_t channel) {
        return channel == NO_CHANNEL ? "" : std::to_string(channel);
    };
    const auto formatFlag = [](bool flag) { return flag ? "1" : "0"; };
    const bool isGranted = link.channel != NO_CHANNEL;
    std::vector<std::string> row{
        link.name,
        formatChannel(link.requestedChannel),
        FormatFloat(link.requestedPowerW),
        formatChannel(link.channel),
        isGranted ? formatFlag(observation.busy.at(link.channel) != 0) : "",
        FormatFloat(link.powerW),
        FormatFloat(isGranted && link.sinr > 0 ? 10 * std::log10(link.sinr) : NAN),
        FormatFloat(link.rateBps),
        link.queue != nullptr ? std::to_string(link.queue->packets) : "",
        FormatFloat(link.queue != nullptr ? link.queue->bits : NAN),
        FormatFloat(link.batteryJ),
        "",
        "",
        ""};
    if (link.iot != nullptr)
    {
        row.end()[-3] = FormatFloat(link.iot->rho);
        row.end()[-2] = formatFlag(link.iot->cooperate);
        row.end()[-1] = formatFlag(link.iot->refused);
    }
    return row;
}

/// The SWIPT node's SINR while it does not serve the PU, and its mean rate.
TracedLink
TraceSwiptNode(const Observation& observation, const IotObservation& node, const IotOutcome& iot)
{
    const CellParameters& cell = observation.cell;
    const bool isBusy = observation.busy[node.channel] != 0;
    const auto channel = static_cast<int32_t>(node.channel);
    return {.name = "",
            .requestedChannel = channel,
            .requestedPowerW = 0,
            .channel = channel,
            .powerW = iot.powerW,
            .sinr = ComputeSinr((isBusy ? iot.underlayPowerW : iot.powerW) * node.gain,
                                isBusy ? cell.primaryPowerW * node.gainFromPrimary : 0.0,
                                node.foreignW,
                                cell.band.noiseW),
            .rateBps = Share(iot.rate, node.node.requests) * cell.band.channelHz / cell.slotS,
            .batteryJ = node.batteryJ};
}

std::vector<TracedLink>
TraceSus(const Observation& observation, const Decision& decision, const Outcome& outcome)
{
    std::vector<TracedLink> links;
    for (size_t i = 0; i < outcome.sus.size(); ++i)
    {
        const SuDecision request = i < decision.sus.size() ? decision.sus[i] : SuDecision();
        const SuOutcome& su = outcome.sus[i];
        links.push_back({std::format("su{}", i),
                         request.channel,
                         request.powerW,
                         su.channel,
                         su.powerW,
                         su.sinr,
                         su.rateBps,
                         observation.hasQueues ? &observation.sus[i].queue : nullptr});
    }
    for (const ExtraOutcome& extra : outcome.extra)
    {
        const auto request = std::ranges::find_if(decision.extra, [&](const ExtraGrant& grant) {
            return grant.su == extra.su && grant.channel == extra.channel;
        });
        links.push_back({std::format("su{}", extra.su),
                         extra.channel,
                         request != decision.extra.end() ? request->powerW : NAN,
                         extra.channel,
                         extra.powerW,
                         extra.sinr});
    }
    return links;
}

} // namespace

SlotTrace::SlotTrace(std::string path,
                     const ScenarioDefinition& definition,
                     const Scenario& scenario)
    : m_path(std::move(path)),
      m_definition(definition),
      m_scenario(scenario)
{
}

void
SlotTrace::Add(const Episode& episode,
               const Observation& observation,
               const Decision& decision,
               const Outcome& outcome)
{
    if (!m_csv)
    {
        Row header{"episode", "slot", "reward"};
        if (outcome.sus.empty() && outcome.iot.empty() && m_definition.createCodec)
        {
            m_codec = m_definition.createCodec();
            const Row actionNames = m_codec->GetActionNames(observation);
            m_actionCount = actionNames.size();
            header.append_range(m_codec->GetObservationNames(observation));
            header.append_range(actionNames);
        }
        else
        {
            header.append_range(Row{"link",
                                    "requested_channel",
                                    "requested_power_w",
                                    "channel",
                                    "busy",
                                    "power_w",
                                    "sinr_db",
                                    "rate_bps",
                                    "queue_packets",
                                    "queue_bits",
                                    "battery_j",
                                    "rho",
                                    "cooperate",
                                    "refused"});
        }
        m_csv.emplace(m_path, header);
    }
    if (std::exchange(m_episodeIndex, episode.index) != episode.index)
    {
        m_slot = 0;
        m_codec = m_codec ? m_definition.createCodec() : nullptr;
    }
    Row row{std::to_string(episode.Number()),
            std::to_string(m_slot++),
            FormatFloat(m_scenario.GetReward(observation, outcome))};
    if (!m_codec)
    {
        AddLinks(row, observation, decision, outcome);
        return;
    }
    std::vector<float> values;
    m_codec->Encode(observation, values);
    const size_t columnCount = values.size() + m_actionCount;
    values.append_range(decision.actions);
    values.resize(columnCount, NAN);
    row.append_range(values | std::views::transform(FormatFloat));
    m_csv->Add(row);
}

void
SlotTrace::AddLinks(const Row& slot,
                    const Observation& observation,
                    const Decision& decision,
                    const Outcome& outcome)
{
    std::vector<TracedLink> links = TraceSus(observation, decision, outcome);
    for (size_t i = 0; i < outcome.iot.size(); ++i)
    {
        const IotDecision request = i < decision.iot.size() ? decision.iot[i] : IotDecision();
        const IotOutcome& iot = outcome.iot[i];
        if (i < observation.iot.size())
        {
            links.push_back(TraceSwiptNode(observation, observation.iot[i], iot));
        }
        else
        {
            const PairObservation& pair = observation.pairs.at(i - observation.iot.size());
            links.push_back({"",
                             request.channel,
                             0,
                             iot.channel,
                             iot.powerW,
                             iot.sinr,
                             iot.rateBps,
                             &pair.queue,
                             pair.batteryJ});
        }
        links.back().name = std::format("iot{}", i);
        links.back().requestedPowerW = request.powerW;
        links.back().iot = &iot;
    }
    for (const TracedLink& link : links)
    {
        Row row = slot;
        row.append_range(FormatTracedLink(link, observation));
        m_csv->Add(row);
    }
}

void
SlotTrace::Close()
{
    if (m_csv)
    {
        m_csv->Close();
    }
}

} // namespace ns3::cognitive
