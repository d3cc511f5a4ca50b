// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-cell-reward.h"

#include "ns3/cognitive-attribute-builder.h"
#include "ns3/cognitive-pair-link.h"
#include "ns3/cognitive-slicing-score.h"

namespace ns3::cognitive
{

NS_OBJECT_ENSURE_REGISTERED(CellReward);

namespace
{

/// The reward's components (URLLC, eMBB, IoT), each as a sum over links and a link count.
struct RewardParts
{
    std::array<double, 3> sums{};
    std::array<uint32_t, 3> links{};

    double GetReward() const
    {
        const auto getMean = [&](size_t part) {
            return links.at(part) > 0 ? sums.at(part) / links.at(part) : NAN;
        };
        return CombineCellReward(getMean(0), getMean(1), getMean(2), 0, 0);
    }
};

/// A bit's weight rises linearly from 1 - `progressBonus` to 1 + `progressBonus` within its packet.
RewardParts
CreditLinks(const Observation& observation, const Outcome& outcome, double progressBonus)
{
    RewardParts parts;
    const auto credit =
        [&](size_t part, const UserProfile& profile, const QueueState& queue, double rateBps) {
            ++parts.links.at(part);
            const double servedBps = std::min(rateBps, queue.bits / observation.cell.slotS);
            if (servedBps > 0)
            {
                const double leftMidSlot =
                    std::max(0.0, queue.headLeftBits - servedBps * observation.cell.slotS / 2) /
                    queue.headBits;
                const double progress =
                    std::min(1 - leftMidSlot, 1 - queue.headLeftBits / queue.headBits / 2);
                parts.sums.at(part) += ComputeQoeCredit(profile, queue, rateBps) *
                                       (1 + progressBonus * (2 * progress - 1)) *
                                       Share(servedBps, profile.GetOfferedBps());
            }
        };
    for (uint32_t n = 0; n < observation.Users(); ++n)
    {
        const SuObservation& su = observation.sus[n];
        credit(su.profile.role == Role::URLLC ? 0 : 1,
               su.profile,
               su.queue,
               outcome.sus[n].rateBps);
    }
    for (size_t i = 0; i < observation.pairs.size(); ++i)
    {
        const PairParameters& node = observation.pairs[i].node;
        credit(2,
               {Role::EMBB,
                node.requestsPerSecond,
                static_cast<double>(node.contentBytes),
                0,
                node.deadlineS},
               observation.pairs[i].queue,
               outcome.iot[i].rateBps);
    }
    return parts;
}

} // namespace

double
CombineCellReward(double urllcQoe,
                  double embbQoe,
                  double iotServed,
                  double backhaulPerRequest,
                  double backhaulWeight)
{
    double sum = 0;
    int count = 0;
    for (const double part : {urllcQoe, embbQoe, iotServed})
    {
        sum += std::isnan(part) ? 0 : part;
        count += std::isnan(part) ? 0 : 1;
    }
    return Share(sum, count) -
           (std::isnan(backhaulPerRequest) ? 0 : backhaulWeight * backhaulPerRequest);
}

double
ScoreCellSlot(const Observation& observation, const Outcome& outcome)
{
    return CreditLinks(observation, outcome, 0).GetReward();
}

TypeId
CellReward::GetTypeId()
{
    static TypeId tid =
        AttributeBuilder<CellReward>(MakeTypeId<CellReward, Reward>("CellReward"))
            .AddDouble("BatteryWorth",
                       "Value of one battery capacity of energy, in delivered contents, when the "
                       "battery is empty",
                       {20, 0, 1e9},
                       &CellReward::m_batteryWorth)
            .AddDouble(
                "HarmPrice",
                "Penalty per bit/s/Hz of PU spectral efficiency lost, averaged over the channels",
                {0.02, 0, 1e6},
                &CellReward::m_harmPrice)
            .AddDouble("ProgressBonus",
                       "Extra reward weight of a packet's last bits relative to its middle bits, "
                       "as a fraction",
                       {0.5, 0, 1},
                       &CellReward::m_progressBonus);
    return tid;
}

double
CellReward::Evaluate(const Observation& observation, const Outcome& outcome) const
{
    RewardParts parts = CreditLinks(observation, outcome, m_progressBonus);
    std::vector<double> loads(observation.Channels());
    double lostEfficiency = 0;
    for (uint32_t i = 0; i < observation.pairs.size(); ++i)
    {
        const PairObservation& pair = observation.pairs[i];
        const IotOutcome& iot = outcome.iot[i];
        const double contents = m_batteryWorth * (1 - pair.batteryJ / pair.node.batteryMaxJ) *
                                (iot.harvestedJ - iot.spentJ) / pair.node.batteryMaxJ;
        parts.sums[2] += Share(contents, pair.node.requestsPerSecond * observation.cell.slotS);
        if (iot.channel != NO_CHANNEL)
        {
            loads[iot.channel] +=
                (1 - iot.rho) * iot.powerW *
                PairLink(observation, i, iot.channel, iot.cooperate).GetLoadPerWatt();
            lostEfficiency +=
                iot.cooperate ? (1 - iot.rho) * std::log2(1 + observation.puSinr[pair.partner]) : 0;
        }
    }
    for (uint32_t k = 0; k < observation.Channels(); ++k)
    {
        if (const double load = loads[k] + outcome.channelPowerW[k] / observation.capW[k]; load > 0)
        {
            const double sinr = observation.GetPuSinr(k);
            lostEfficiency +=
                std::log2((1 + sinr) / (1 + sinr / (1 + load * observation.cell.inrLimit)));
        }
    }
    return parts.GetReward() - m_harmPrice * lostEfficiency / observation.Channels();
}

} // namespace ns3::cognitive
