// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-features.h"

#include "ns3/cognitive-attribute-builder.h"
#include "ns3/cognitive-feature-scales.h"

#include <algorithm>
#include <numeric>

namespace ns3::cognitive
{

NS_OBJECT_ENSURE_REGISTERED(DefaultFeatures);

double
ComputeRequiredSinr(const Observation& observation, uint32_t su)
{
    const UserProfile& profile = observation.sus[su].profile;
    const QueueState& queue = observation.sus[su].queue;
    double rateBps = profile.GetThresholdBps();
    if (observation.hasQueues)
    {
        const double byRateS = profile.minRateBps > 0
                                   ? queue.headBits / profile.minRateBps - queue.headServiceS
                                   : UNLIMITED;
        const double timeLeftS = std::min(profile.deadlineS - queue.headAgeS, byRateS);
        // A packet that cannot meet its deadline uses the threshold rate. The margin absorbs
        // rounding errors.
        if (timeLeftS > 0)
        {
            rateBps = 1.001 * queue.headLeftBits / timeLeftS;
        }
    }
    return observation.cell.band.SinrFor(rateBps);
}

TypeId
Features::GetTypeId()
{
    static TypeId tid = MakeTypeId<Features, Object>("Features");
    return tid;
}

TypeId
DefaultFeatures::GetTypeId()
{
    static TypeId tid = MakeTypeId<DefaultFeatures, Features>("DefaultFeatures");
    return tid;
}

std::vector<std::string>
DefaultFeatures::GetNames() const
{
    return {"power_left",
            "log_power_left",
            "log_power_per_user",
            "users_left",
            "log_users_left",
            "free_idle",
            "free_busy",
            "idle_per_user",
            "best_free_cap",
            "log_channels",
            "log_users_per_channel",
            "surplus_users",
            "needed_sinr",
            "is_urllc",
            "has_queue",
            "backlog",
            "head_age",
            "packet_worth",
            "best_waiting_sinr",
            "second_waiting_sinr",
            "last_idle_sinr",
            "first_surplus_sinr",
            "waiting_efficiency",
            "waiting_affordable",
            "waiting_reach_busy",
            "waiting_need",
            "is_busy",
            "sinr_at_share",
            "sinr_at_most",
            "efficiency_at_most",
            "cap_over_share",
            "margin_at_most",
            "reaches_threshold",
            "needed_share",
            "rivals_able",
            "rivals_better",
            "rivals_without_choice",
            "own_choices"};
}

void
DefaultFeatures::ComputeUserSinrs(const Turn& turn)
{
    const Observation& observation = turn.observation;
    const double budgetW = observation.cell.maxPowerW;
    m_userSinrs.clear();
    m_margins.resize(turn.order.size() * observation.Channels());
    for (const uint32_t su : turn.order)
    {
        const double required = ComputeRequiredSinr(observation, su);
        double best = 0;
        double busy = 0;
        for (uint32_t k = 0; k < observation.Channels(); ++k)
        {
            const double sinr =
                std::min(budgetW, observation.capW[k]) * observation.SinrPerWatt(su, k);
            m_margins[k * turn.order.size() + m_userSinrs.size()] =
                static_cast<float>(std::min(sinr / (required + 1e-9), 1e30));
            best = std::max(best, sinr);
            busy = std::max(busy, observation.busy[k] != 0 ? sinr : 0);
        }
        m_userSinrs.push_back({static_cast<float>(std::min(best, 1e30)),
                               static_cast<float>(std::min(busy, 1e30)),
                               static_cast<float>(std::min(required, 1e30))});
    }
}

void
DefaultFeatures::StartTurn(const Turn& turn)
{
    if (turn.index == 0)
    {
        ComputeUserSinrs(turn);
        m_remaining.resize(turn.order.size());
        std::ranges::iota(m_remaining, 0);
        std::ranges::stable_sort(m_remaining, [&](size_t a, size_t b) {
            return m_userSinrs[a].idle > m_userSinrs[b].idle;
        });
    }
    std::erase(m_remaining, turn.index);
    const Observation& observation = turn.observation;
    size_t freeIdle = 0;
    size_t freeBusy = 0;
    double bestCapW = 0;
    for (uint32_t k = 0; k < observation.Channels(); ++k)
    {
        if (turn.taken[k] == 0)
        {
            ++(observation.busy[k] != 0 ? freeBusy : freeIdle);
            bestCapW = std::max(bestCapW, observation.busy[k] != 0 ? turn.MostPowerW(k) : 0);
        }
    }
    const auto usersLeft = static_cast<double>(turn.UsersLeft());
    const double powerLeft = turn.powerLeftW / observation.cell.maxPowerW;
    m_commonFeatures = {static_cast<float>(powerLeft),
                        ScaleToLog(powerLeft),
                        ScaleToLog(powerLeft * observation.Users() / usersLeft),
                        ClampRatio(usersLeft, observation.Users()),
                        ScaleToLog(usersLeft),
                        ClampRatio(static_cast<double>(freeIdle), observation.Channels()),
                        ClampRatio(static_cast<double>(freeBusy), observation.Channels()),
                        ClampRatio(static_cast<double>(freeIdle), usersLeft, 2),
                        ScaleToLog(bestCapW / observation.cell.maxPowerW),
                        2 * ScaleToLog(observation.Channels() / 20.0),
                        2 * ScaleToLog(Share(observation.Users(), observation.Channels())),
                        ApplySoftsign(usersLeft - static_cast<double>(freeIdle))};
    m_freeIdle = freeIdle;
    AppendUserFeatures(turn);
    AppendRemainingUserFeatures(turn, freeIdle);
}

void
DefaultFeatures::AppendUserFeatures(const Turn& turn)
{
    const Observation& observation = turn.observation;
    const SuObservation& su = observation.sus[turn.Su()];
    // Bits per channel and slot at 1 bit/s/Hz.
    const double unitBits = observation.cell.band.channelHz * observation.cell.slotS;
    const double offeredBps = 8 * su.profile.packetBytes * su.profile.packetsPerSecond;
    m_commonFeatures.insert(m_commonFeatures.end(),
                            {ScaleToLog(m_userSinrs[turn.index].required),
                             su.profile.role == Role::URLLC ? 1.0F : 0.0F,
                             observation.hasQueues ? 1.0F : 0.0F,
                             ClampRatio(su.queue.bits, 10 * unitBits),
                             ClampRatio(su.queue.headAgeS, su.profile.deadlineS),
                             observation.hasQueues
                                 ? ScaleToLog(Share(observation.cell.band.channelHz, offeredBps))
                                 : 0});
}

void
DefaultFeatures::AppendRemainingUserFeatures(const Turn& turn, size_t freeIdle)
{
    const auto powerLeft = static_cast<float>(turn.powerLeftW / turn.observation.cell.maxPowerW);
    const size_t remaining = turn.UsersLeft() - 1;
    const float budgetPerUser =
        powerLeft / static_cast<float>(std::max<size_t>(1, std::min(remaining, freeIdle)));
    for (const size_t rank :
         {size_t{1}, size_t{2}, std::max<size_t>(1, std::min(remaining, freeIdle)), freeIdle + 1})
    {
        m_commonFeatures.push_back(ScaleToLog(
            rank <= remaining ? m_userSinrs[m_remaining[rank - 1]].idle * budgetPerUser : 0));
    }
    float efficiency = 0;
    float withinBudget = 0;
    float feasibleOnBusy = 0;
    float requiredBudget = 0;
    for (size_t rank = 1; rank <= remaining; ++rank)
    {
        const UserSinrs& sinrs = m_userSinrs[m_remaining[rank - 1]];
        efficiency += rank <= freeIdle ? std::log2(1 + sinrs.idle * budgetPerUser) : 0;
        feasibleOnBusy += sinrs.busy >= sinrs.required ? 1 : 0;
        if (sinrs.required < sinrs.idle * (powerLeft - requiredBudget))
        {
            requiredBudget += sinrs.required / sinrs.idle;
            ++withinBudget;
        }
    }
    const double users = turn.observation.Users();
    m_commonFeatures.insert(m_commonFeatures.end(),
                            {efficiency / static_cast<float>(2 * turn.observation.Channels()),
                             ClampRatio(withinBudget, users),
                             ClampRatio(feasibleOnBusy, users),
                             ClampRatio(requiredBudget, powerLeft)});
}

void
DefaultFeatures::Extract(const Turn& turn, uint32_t channel, std::vector<float>& values)
{
    const double perWatt = turn.observation.SinrPerWatt(turn.Su(), channel);
    const double shareW = turn.FairShareW();
    const double maxSinr = turn.MostPowerW(channel) * perWatt;
    const double required = m_userSinrs[turn.index].required;
    values.insert(values.end(), m_commonFeatures.begin(), m_commonFeatures.end());
    values.insert(values.end(),
                  {static_cast<float>(turn.observation.busy[channel]),
                   ScaleToLog(shareW * perWatt),
                   ScaleToLog(maxSinr),
                   std::log2(1 + static_cast<float>(std::min(maxSinr, 1e30))) / 8,
                   ScaleToLog(turn.MostPowerW(channel) / shareW),
                   std::clamp(ScaleToLog(Share(maxSinr, required)), -1.0F, 1.0F),
                   maxSinr >= required ? 1.0F : 0.0F,
                   ClampRatio(required, turn.observation.cell.maxPowerW * perWatt)});
    AppendContentionFeatures(turn, channel, values);
}

void
DefaultFeatures::AppendContentionFeatures(const Turn& turn,
                                          uint32_t channel,
                                          std::vector<float>& values) const
{
    const size_t users = turn.order.size();
    const float* margins = &m_margins[channel * users];
    int feasible = 0;
    int better = 0;
    int beyondIdle = 0;
    for (size_t other = turn.index + 1; other < users; ++other)
    {
        feasible += margins[other] >= 1 ? 1 : 0;
        better += margins[other] > margins[turn.index] ? 1 : 0;
        beyondIdle += margins[other] >= 1 && other > turn.index + m_freeIdle ? 1 : 0;
    }
    int choices = 0;
    for (uint32_t k = 0; k < turn.observation.Channels(); ++k)
    {
        choices += turn.taken[k] == 0 && turn.observation.busy[k] != 0 &&
                           m_margins[k * users + turn.index] >= 1
                       ? 1
                       : 0;
    }
    values.insert(values.end(),
                  {ApplySoftsign(feasible),
                   ApplySoftsign(better),
                   ApplySoftsign(beyondIdle),
                   ApplySoftsign(choices)});
}

} // namespace ns3::cognitive
