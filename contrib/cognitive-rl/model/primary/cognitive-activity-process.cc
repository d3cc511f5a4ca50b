// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-activity-process.h"

#include <optional>
#include <typeinfo>

namespace ns3::cognitive
{

ActivityProcess::Model::Model(const ThreadSafePtr<PrimaryActivity>& original)
    : object(original)
{
    const Ns3Lock lock;
    const PrimaryActivity* model = original.get();
    const Ptr<PrimaryActivity> clone = model->Clone();
    // A Clone inherited from a parent class slices the object.
    if (const PrimaryActivity* copy = PeekPointer(clone);
        copy != nullptr && typeid(*copy) == typeid(*model))
    {
        object = clone;
        isShared = false;
    }
}

ActivityProcess::ActivityProcess(const ThreadSafePtr<PrimaryActivity>& model,
                                 const PuChannelMap& map,
                                 const Random& random)
    : m_model(model),
      m_map(map),
      m_random(random)
{
}

void
ActivityProcess::RestartModel()
{
    m_model.object->Restart(m_map.channelCount, m_map.puCount, m_episode, m_random);
    m_startCount = m_model.object->m_startCount;
}

void
ActivityProcess::Start(const Episode& episode)
{
    std::optional<Ns3Lock> lock;
    if (m_model.isShared)
    {
        lock.emplace();
    }
    m_episode = episode;
    m_slot = 0;
    RestartModel();
}

const std::vector<uint8_t>&
ActivityProcess::Next()
{
    PrimaryActivity& model = *m_model.object;
    if (!m_model.isShared)
    {
        return model.Next();
    }
    const Ns3Lock lock;
    if (model.m_startCount != m_startCount || model.m_slot > m_slot)
    {
        RestartModel();
    }
    for (++m_slot; model.m_slot < m_slot;)
    {
        model.Next();
    }
    m_busy = model.m_busy;
    return m_busy;
}

} // namespace ns3::cognitive
