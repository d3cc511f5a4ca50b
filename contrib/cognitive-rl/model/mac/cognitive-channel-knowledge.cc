// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-channel-knowledge.h"

#include "ns3/cognitive-units.h"

namespace ns3::cognitive
{

void
CsiModel::ApplyCsiError(Observation& observation, Random random)
{
    std::vector<PerChannel*> gains;
    for (SuObservation& su : observation.sus)
    {
        gains.insert(gains.end(), {&su.gain, &su.primaryGain});
    }
    for (PairObservation& pair : observation.pairs)
    {
        gains.insert(gains.end(), {&pair.gain, &pair.gainFromCbs, &pair.gainFromPbs});
    }
    std::vector<PerChannel>& measured = m_history.emplace_back();
    for (const PerChannel* gain : gains)
    {
        measured.push_back(gain->Scale(DbToLinear(errorDb * random.Normal())));
    }
    if (m_history.size() > delaySlots + 1)
    {
        m_history.pop_front();
    }
    for (size_t i = 0; i < gains.size(); ++i)
    {
        *gains[i] = m_history.front()[i];
    }
}

} // namespace ns3::cognitive
