// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-primary-activity.h"

#include "ns3/cognitive-attribute-builder.h"
#include "ns3/cognitive-error.h"
#include "ns3/cognitive-log.h"
#include "ns3/cognitive-pu-channel-map.h"

namespace ns3::cognitive
{

COGNITIVE_LOG_DEFINE(PrimaryActivity);
NS_OBJECT_ENSURE_REGISTERED(PrimaryActivity);
NS_OBJECT_ENSURE_REGISTERED(MarkovActivity);
NS_OBJECT_ENSURE_REGISTERED(FixedBusySlotsActivity);

TypeId
PrimaryActivity::GetTypeId()
{
    static TypeId tid = MakeTypeId<PrimaryActivity, Object>("PrimaryActivity");
    return tid;
}

void
PrimaryActivity::Start(uint32_t channels, uint32_t users, const Episode& episode)
{
    Restart(channels, users, episode, Random::ForStream(m_stream));
}

void
PrimaryActivity::Restart(uint32_t channels,
                         uint32_t users,
                         const Episode& episode,
                         const Random& random)
{
    COGNITIVE_LOG(PrimaryActivity,
                  INFO,
                  "episode {} with {} channels and {} PUs",
                  episode.index,
                  channels,
                  users);
    ++m_startCount;
    m_slot = 0;
    m_busy.assign(channels, 0);
    DoStart(channels, users, episode, random.For(episode.index));
}

const std::vector<uint8_t>&
PrimaryActivity::Next()
{
    if (m_busy.empty())
    {
        throw Error("PrimaryActivity::Next requires a prior call of Start");
    }
    DoNext(m_slot++, m_busy);
    return m_busy;
}

int64_t
PrimaryActivity::AssignStreams(int64_t stream)
{
    m_stream = stream;
    return 1;
}

TypeId
OnOffActivity::GetTypeId()
{
    static TypeId tid = MakeTypeId<OnOffActivity, PrimaryActivity>("OnOffActivity");
    return tid;
}

void
OnOffActivity::DoStart(uint32_t /*channels*/,
                       uint32_t users,
                       const Episode& /*episode*/,
                       const Random& random)
{
    m_users.clear();
    for (uint32_t user = 0; user < users; ++user)
    {
        m_users.push_back({random.For(user)});
    }
}

void
OnOffActivity::DoNext(uint64_t slot, std::vector<uint8_t>& busy)
{
    const PuChannelMap map{static_cast<uint32_t>(busy.size()),
                           static_cast<uint32_t>(m_users.size())};
    for (uint32_t pu = 0; pu < map.puCount; ++pu)
    {
        Step(m_users[pu], slot);
        map.ForEachChannel(pu, [&](uint32_t channel) { busy[channel] = m_users[pu].on ? 1 : 0; });
    }
}

TypeId
MarkovActivity::GetTypeId()
{
    static TypeId tid = AttributeBuilder<MarkovActivity>(
                            MakeTypeId<MarkovActivity, OnOffActivity>("MarkovActivity"))
                            .AddDouble("TurnOn",
                                       "Probability per slot that an idle PU turns on",
                                       {0.1, 0, 1},
                                       &MarkovActivity::m_turnOn)
                            .AddDouble("TurnOff",
                                       "Probability per slot that an active PU turns off",
                                       {0.1, 0, 1},
                                       &MarkovActivity::m_turnOff);
    return tid;
}

void
MarkovActivity::Step(User& user, uint64_t slot) const
{
    const double draw = user.random.Uniform();
    if (slot == 0)
    {
        user.on = draw * (m_turnOn + m_turnOff) < m_turnOn;
    }
    else
    {
        user.on = user.on ? draw >= m_turnOff : draw < m_turnOn;
    }
}

TypeId
FixedBusySlotsActivity::GetTypeId()
{
    static TypeId tid =
        MakeTypeId<FixedBusySlotsActivity, OnOffActivity>("FixedBusySlotsActivity")
            .AddAttribute("Period",
                          "Length of the PU's activity period in slots",
                          UintegerValue(30),
                          MakeUintegerAccessor(&FixedBusySlotsActivity::m_period),
                          MakeUintegerChecker<uint32_t>(1))
            .AddAttribute("BusySlots",
                          "Number of slots per period in which a PU is active",
                          UintegerValue(18),
                          MakeUintegerAccessor(&FixedBusySlotsActivity::m_busySlots),
                          MakeUintegerChecker<uint32_t>());
    return tid;
}

void
FixedBusySlotsActivity::DoStart(uint32_t channels,
                                uint32_t users,
                                const Episode& episode,
                                const Random& random)
{
    if (m_busySlots > m_period)
    {
        throw Error("FixedBusySlotsActivity: BusySlots ({}) exceeds Period ({})",
                    m_busySlots,
                    m_period);
    }
    OnOffActivity::DoStart(channels, users, episode, random);
}

void
FixedBusySlotsActivity::Step(User& user, uint64_t slot) const
{
    const auto elapsed = static_cast<uint32_t>(slot % m_period);
    if (elapsed == 0)
    {
        user.slotsOn = 0;
    }
    // Selection sampling: every subset of the period's slots is equally likely.
    user.on = user.random.UniformInteger(m_period - elapsed) < m_busySlots - user.slotsOn;
    user.slotsOn += user.on ? 1 : 0;
}

} // namespace ns3::cognitive
