// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-gain-table.h"

#include "ns3/cognitive-log.h"
#include "ns3/cognitive-shadowing.h"

#include <algorithm>
#include <typeinfo>
#include <utility>

namespace ns3::cognitive
{

COGNITIVE_LOG_DEFINE(GainTable);

namespace
{

bool
IsStaticChain(PropagationLossModel* model)
{
    for (; model != nullptr; model = PeekPointer(model->GetNext()))
    {
        // Exact types only: a subclass may have state.
        const std::type_info& type = typeid(*model);
        if (type != typeid(LogDistancePropagationLossModel) && type != typeid(LogNormalShadowing) &&
            type != typeid(FriisPropagationLossModel) &&
            type != typeid(ThreeLogDistancePropagationLossModel))
        {
            return false;
        }
    }
    return true;
}

} // namespace

bool
GainTable::TrackMovement(Radios radios, std::vector<Endpoint>& endpoints)
{
    bool anyMoved = false;
    endpoints.resize(radios.size());
    for (size_t i = 0; i < radios.size(); ++i)
    {
        const Vector position = radios[i]->GetPosition();
        Endpoint& endpoint = endpoints[i];
        endpoint.moved = endpoint.mobility != PeekPointer(radios[i]) ||
                         position.x != endpoint.position.x || position.y != endpoint.position.y ||
                         position.z != endpoint.position.z;
        if (endpoint.moved)
        {
            endpoint = {PeekPointer(radios[i]), position};
            anyMoved = true;
        }
    }
    return anyMoved;
}

void
GainTable::SelectProbes(const RadioMedium& medium)
{
    m_probes.clear();
    double minDistanceM = UNLIMITED;
    double maxDistanceM = -1;
    for (size_t tx = 0; tx < m_transmitters.size(); ++tx)
    {
        const Endpoint& from = m_transmitters[tx];
        for (size_t rx = 0; rx < m_receivers.size(); ++rx)
        {
            const Endpoint& to = m_receivers[rx];
            if (from.moved || to.moved || from.mobility == to.mobility || !medium.HasLink(tx, rx))
            {
                continue;
            }
            m_probes.resize(2, {tx, rx});
            const double distanceM = CalculateDistance(from.position, to.position);
            if (distanceM > 0 && distanceM < minDistanceM)
            {
                minDistanceM = distanceM;
                m_probes[0] = {tx, rx};
            }
            if (distanceM > maxDistanceM)
            {
                maxDistanceM = distanceM;
                m_probes[1] = {tx, rx};
            }
        }
    }
}

void
GainTable::UpdatePathLoss(const RadioMedium& medium,
                          const Ptr<PropagationLossModel>& loss,
                          Radios transmitters,
                          Radios receivers,
                          double maxLossDb)
{
    const auto computeGainDb = [&](size_t tx, size_t rx) {
        if (transmitters[tx] == receivers[rx] || !medium.HasLink(tx, rx))
        {
            return -UNLIMITED;
        }
        return loss ? loss->CalcRxPower(0, transmitters[tx], receivers[rx]) : 0;
    };
    const bool wasValid = m_isStatic && m_maxLossDb == maxLossDb &&
                          m_transmitters.size() == transmitters.size() &&
                          m_receivers.size() == receivers.size();
    m_isStatic = IsStaticChain(PeekPointer(loss));
    m_maxLossDb = maxLossDb;
    m_links.resize(transmitters.size() * receivers.size());
    const bool transmitterMoved = TrackMovement(transmitters, m_transmitters);
    const bool moved = TrackMovement(receivers, m_receivers) || transmitterMoved;
    if (std::exchange(m_moved, moved) || moved || !wasValid)
    {
        SelectProbes(medium);
    }
    // A changed attribute of a static model shows on the shortest or on the longest link.
    const bool allStale =
        !wasValid || !m_isStatic || std::ranges::any_of(m_probes, [&](const auto& probe) {
            const auto [tx, rx] = probe;
            return computeGainDb(tx, rx) != m_links[(tx * receivers.size()) + rx].gainDb;
        });
    if (!allStale && !moved)
    {
        return;
    }
    COGNITIVE_LOG(GainTable,
                  DEBUG,
                  "updating {} links, static chain: {}",
                  allStale ? "all" : "moved",
                  m_isStatic);
    m_pending = true;
    for (size_t tx = 0; tx < transmitters.size(); ++tx)
    {
        for (size_t rx = 0; rx < receivers.size(); ++rx)
        {
            if (allStale || m_transmitters[tx].moved || m_receivers[rx].moved)
            {
                const double gainDb = computeGainDb(tx, rx);
                m_links[(tx * receivers.size()) + rx] = {gainDb,
                                                         -gainDb > maxLossDb ? 0
                                                                             : DbToLinear(gainDb),
                                                         true};
            }
        }
    }
}

bool
GainTable::Apply(RadioMedium& medium, const FadingFunction& fading)
{
    if (!std::exchange(m_pending, false) && !fading)
    {
        return false;
    }
    auto link = m_links.begin();
    for (uint32_t tx = 0; tx < m_transmitters.size(); ++tx)
    {
        for (uint32_t rx = 0; rx < m_receivers.size(); ++rx, ++link)
        {
            if (std::exchange(link->pending, false) || fading)
            {
                medium.SetGain(tx,
                               rx,
                               {link->gain,
                                fading && link->gain > 0 ? fading(tx, rx) : std::vector<double>()});
            }
        }
    }
    return true;
}

} // namespace ns3::cognitive
