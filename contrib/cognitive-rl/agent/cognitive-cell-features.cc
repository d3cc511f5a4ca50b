// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-cell-features.h"

#include "ns3/cognitive-attribute-builder.h"
#include "ns3/cognitive-feature-scales.h"
#include "ns3/cognitive-pair-link.h"
#include "ns3/cognitive-slicing-score.h"

namespace ns3::cognitive
{

NS_OBJECT_ENSURE_REGISTERED(CellFeatures);
NS_OBJECT_ENSURE_REGISTERED(PairFeatures);

TypeId
CellFeatures::GetTypeId()
{
    static TypeId tid = MakeTypeId<CellFeatures, DefaultFeatures>("CellFeatures");
    return tid;
}

std::vector<std::string>
CellFeatures::GetNames() const
{
    std::vector<std::string> names = DefaultFeatures::GetNames();
    names.insert(names.end(),
                 {"head_progress",
                  "has_channel",
                  "rate_at_share",
                  "rate_at_most",
                  "credit_at_share",
                  "credit_at_most",
                  "pu_sinr"});
    return names;
}

void
CellFeatures::Extract(const Turn& turn, uint32_t channel, std::vector<float>& values)
{
    DefaultFeatures::Extract(turn, channel, values);
    const Observation& observation = turn.observation;
    const SuObservation& su = observation.sus[turn.Su()];
    const Band& band = observation.cell.band;
    const double perWatt = observation.SinrPerWatt(turn.Su(), channel);
    const double atShareBps =
        band.RateBps(std::min(turn.FairShareW(), turn.MostPowerW(channel)) * perWatt);
    const double atMaxBps = band.RateBps(turn.MostPowerW(channel) * perWatt);
    const bool interferesWithPu = observation.busy[channel] != 0 && !observation.puSinr.empty();
    values.insert(values.end(),
                  {1 - ClampRatio(su.queue.headLeftBits, su.queue.headBits),
                   turn.decision.sus[turn.Su()].channel == NO_CHANNEL ? 0.0F : 1.0F,
                   ClampRatio(atShareBps, 3 * band.channelHz, 4),
                   ClampRatio(atMaxBps, 3 * band.channelHz, 4),
                   static_cast<float>(ComputeQoeCredit(su.profile, su.queue, atShareBps)),
                   static_cast<float>(ComputeQoeCredit(su.profile, su.queue, atMaxBps)),
                   interferesWithPu ? ScaleToLog(observation.GetPuSinr(channel)) : 0});
}

TypeId
PairFeatures::GetTypeId()
{
    static TypeId tid = MakeTypeId<PairFeatures, Object>("PairFeatures");
    return tid;
}

std::vector<std::string>
PairFeatures::GetNames() const
{
    return {"pair_sinr",
            "pair_rate",
            "pair_power",
            "pair_battery",
            "pair_cost_of_content",
            "pair_cost_at_price",
            "pair_harvest",
            "pair_slots_to_empty",
            "pair_head_age",
            "pair_head_progress",
            "pair_in_time",
            "pair_is_busy",
            "pair_is_overlay",
            "pair_is_shared",
            "pair_load",
            "pair_pu_sinr",
            "pair_worth",
            "idle_beyond_urllc",
            "idle_beyond_all"};
}

void
PairFeatures::Extract(const Turn& turn, const PairOffer& offer, std::vector<float>& values)
{
    const Observation& observation = turn.observation;
    const PairObservation& pair = observation.pairs[offer.pair];
    const PairParameters& node = pair.node;
    const uint32_t k = offer.channel;
    double spareIdle = 0;
    for (uint32_t other = 0; other < observation.Channels(); ++other)
    {
        spareIdle += turn.taken[other] == 0 && observation.busy[other] == 0 ? 1 : 0;
    }
    const auto urllc = static_cast<double>(std::ranges::count_if(turn.order, [&](uint32_t su) {
        return observation.sus[su].profile.role == Role::URLLC;
    }));
    const PairLink link(observation, offer.pair, k, offer.overlay);
    const double slotBits = offer.rateBps * observation.cell.slotS;
    const double contentCost =
        link.ComputeSpentJ(offer.powerW, 0) * 8 * node.contentBytes / slotBits / node.batteryMaxJ;
    const double stateOfCharge = pair.batteryJ / node.batteryMaxJ;
    const double harvestW = node.conversion.ComputeStoredW(
        observation.cell.maxPowerW * pair.harvestFromCbs[k] +
        observation.cell.primaryPowerW * observation.Channels() / 2 * pair.harvestFromPbs[k]);
    const bool busy = observation.busy[k] != 0;
    const auto flag = [](bool value) { return value ? 1.0F : 0.0F; };
    values.insert(
        values.end(),
        {ScaleToLog(offer.sinr),
         ClampRatio(offer.rateBps, 3 * observation.cell.band.channelHz, 4),
         1 + ScaleToLog(offer.powerW / node.maxPowerW),
         static_cast<float>(2 * stateOfCharge - 1),
         1 + 2 * ScaleToLog(contentCost),
         ClampRatio(20 * contentCost * (1 - stateOfCharge), 1, 3),
         ClampRatio(harvestW, offer.powerW + node.circuitW, 2),
         ApplySoftsign(pair.queue.bits / slotBits),
         ClampRatio(pair.queue.headAgeS, node.deadlineS),
         1 - ClampRatio(pair.queue.headLeftBits, pair.queue.headBits),
         flag(pair.queue.headAgeS + pair.queue.headLeftBits / offer.rateBps <= node.deadlineS),
         flag(busy),
         flag(offer.overlay),
         flag(turn.taken[k] != 0),
         ClampRatio(offer.powerW * link.GetLoadPerWatt(), 1),
         busy && !observation.puSinr.empty() ? ScaleToLog(observation.GetPuSinr(k)) : 0,
         ScaleToLog(Share(observation.cell.band.channelHz,
                          node.GetOfferedBps() * static_cast<double>(observation.pairs.size()))),
         ApplySoftsign(spareIdle - urllc),
         ApplySoftsign(spareIdle - static_cast<double>(turn.order.size()))});
}

} // namespace ns3::cognitive
