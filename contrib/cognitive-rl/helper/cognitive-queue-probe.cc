// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-queue-probe.h"

#include "ns3/cognitive-error.h"

#include <ranges>

namespace ns3::cognitive
{

QueueProbe::QueueProbe(const Ptr<StationNetDevice>& station, std::vector<uint32_t> users)
    : m_station(station)
{
    for (uint32_t user = 0; user < station->GetNTerminals(); ++user)
    {
        if (users.empty() || std::ranges::contains(users, user))
        {
            m_recorders[user];
        }
    }
    station->TraceConnectWithoutContext("Delay", MakeCallback(&QueueProbe::OnDelay, this));
}

void
QueueProbe::OnDelay(uint32_t user, double delayS)
{
    if (const auto recorder = m_recorders.find(user); recorder != m_recorders.end())
    {
        recorder->second.Add(delayS);
    }
}

QueueComparison
QueueProbe::Compare(uint32_t user) const
{
    if (!m_recorders.contains(user))
    {
        throw Error("QueueProbe does not monitor user {}", user);
    }
    const LinkQueue& queue = m_station->GetQueue(user);
    return {std::format("user {}", user),
            queue.GetStats(),
            m_recorders.at(user).Analyze(),
            ToSeconds(queue.GetConfig().deadline)};
}

std::vector<QueueComparison>
QueueProbe::CompareAll() const
{
    return m_recorders | std::views::keys |
           std::views::transform([&](uint32_t user) { return Compare(user); }) |
           std::ranges::to<std::vector>();
}

} // namespace ns3::cognitive
