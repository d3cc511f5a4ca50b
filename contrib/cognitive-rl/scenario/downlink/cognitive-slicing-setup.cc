// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-slicing-setup.h"

#include "ns3/cognitive-error.h"
#include "ns3/cognitive-radio-identity.h"
#include "ns3/cognitive-trace-activity.h"

#include <algorithm>
#include <span>

namespace ns3::cognitive
{

Layout
SlicingSetup::GetLayout(const Episode& episode) const
{
    Layout result = layout;
    if (episode.layout != 0 && !isPlaced)
    {
        result.Scatter(GetRandom(Purpose::POSITIONS, episode.layout));
    }
    return result;
}

SlicingSetup
SlicingSetup::CreateResized(const Episode& episode) const
{
    Random random = GetRandom(Purpose::POSITIONS, episode.index, 1);
    const auto resize = [&](size_t count) {
        // Growth is capped, since the cost is quadratic in the size.
        constexpr double MAX_GROWN_COUNT = 70;
        const auto original = static_cast<double>(count);
        return static_cast<uint32_t>(std::clamp(
            std::round(original * (minSizeFactor * std::pow(sizeFactorRange, random.Uniform()))),
            1.0,
            std::max(original, MAX_GROWN_COUNT)));
    };
    SlicingSetup resized = *this;
    resized.layout.sus.resize(layout.sus.empty() ? 0 : resize(layout.sus.size()));
    for (PlacedUser& user : resized.layout.sus)
    {
        user = layout.sus[random.UniformInteger(layout.sus.size())];
    }
    if (!std::dynamic_pointer_cast<TraceActivity>(activity))
    {
        resized.cell.band.channels = resize(cell.band.channels);
        resized.cell.primaryPowerW *= Share(cell.band.channels, resized.cell.band.channels);
    }
    return resized;
}

void
SlicingSetup::SetMovement(std::shared_ptr<const Movement> trace)
{
    movement = std::move(trace);
    movement->ForEachUser(movement->GetTraceSeconds({}, Random(0), 0),
                          [&](uint32_t user, const Vector& position) {
                              (user < layout.sus.size() ? layout.sus[user]
                                                        : layout.pus.at(user - layout.sus.size()))
                                  .position = position;
                          });
}

void
SlicingSetup::Move(const std::vector<Ptr<MobilityModel>>& users,
                   const Episode& episode,
                   uint64_t slot) const
{
    const Random start = GetRandom(Purpose::POSITIONS, episode.index, 2);
    movement->ForEachUser(
        movement->GetTraceSeconds(episode, start, static_cast<double>(slot) * cell.slotS),
        [&](uint32_t user, const Vector& position) { users.at(user)->SetPosition(position); });
}

bool
SlicingSetup::HasTraces() const
{
    return std::dynamic_pointer_cast<TraceActivity>(activity) || movement ||
           pairs.traces.requests || pairs.traces.harvest;
}

void
SlicingSetup::SetSensingTime(double seconds)
{
    if (seconds >= cell.slotS || (seconds > 0 && seconds * cell.band.channelHz < 1))
    {
        throw Error("--sensingTime must be 0, or at least one sample ({:g} s) and less than the "
                    "slot ({:g} s), got {:g} s",
                    1 / cell.band.channelHz,
                    cell.slotS,
                    seconds);
    }
    sensing.seconds = seconds;
    cell.band.dataFraction = 1 - seconds / cell.slotS;
    cell.band.blockSymbols = cell.band.channelHz * cell.GetDataSeconds();
}

std::vector<uint32_t>
SlicingSetup::FindPartners(const Episode& episode) const
{
    const Layout placed = GetLayout(episode);
    // Overlay silences the PBS, which only the first cell controls.
    const auto owners =
        std::span(placed.pus)
            .first(cellIndex == 0 && hasContent ? GetPuChannelMap().GetOwnerCount() : 0);
    std::vector<uint32_t> partners;
    for (const PlacedPair& pair : placed.pairs)
    {
        const auto nearest = std::ranges::min_element(owners, {}, [&](const PlacedUser& pu) {
            return CalculateDistance(pu.position, pair.transmitter);
        });
        partners.push_back(owners.empty() ? PairObservation::NO_PARTNER
                                          : static_cast<uint32_t>(nearest - owners.begin()));
    }
    return partners;
}

LinkQueue::Config
SlicingSetup::GetPairQueueConfig(bool forPartner) const
{
    return {queuePackets, ToNanos(pairs.node.deadlineS), 0, dropExpired || forPartner};
}

LinkQueue::Config
SlicingSetup::GetQueueConfig(const UserProfile& profile) const
{
    return {queuePackets,
            ToNanos(profile.deadlineS),
            profile.minRateBps,
            dropExpired,
            alignToSlots ? ToNanos(cell.slotS) : 0};
}

int64_t
SlicingSetup::GetTrafficStream(const Episode& episode, NodeKind kind, uint32_t index) const
{
    return DeriveStream(stream,
                        Purpose::TRAFFIC,
                        episode.index,
                        static_cast<uint64_t>(kind) << 32 | GetGlobalIndex(kind, index));
}

ActivityProcess
SlicingSetup::StartActivity(const Episode& episode) const
{
    ActivityProcess process(
        activity,
        GetPuChannelMap(),
        GetSeed().GetStream(DeriveStream(activityStream.value_or(stream), Purpose::ACTIVITY)));
    process.Start(episode);
    return process;
}

void
SlicingSetup::AssignRadioIdentity(const Ptr<MobilityModel>& mobility,
                                  const Episode& episode,
                                  NodeKind kind,
                                  uint32_t index) const
{
    if (!mobility->GetObject<RadioIdentity>())
    {
        mobility->AggregateObject(CreateObject<RadioIdentity>(uint64_t{episode.layout} << 24 |
                                                              static_cast<uint64_t>(kind) << 20 |
                                                              GetGlobalIndex(kind, index)));
    }
}

uint32_t
SlicingSetup::GetGlobalIndex(NodeKind kind, uint32_t index) const
{
    return kind == NodeKind::PBS || kind == NodeKind::PU ? index : cellIndex * MAX_USERS + index;
}

SlicingSetup
SlicingSetup::CreateCell(uint32_t index, const Episode& episode) const
{
    SlicingSetup result = *this;
    if (cellCount > 1)
    {
        result.layout = GetLayout(episode);
        if (index > 0)
        {
            const std::vector<PlacedUser> pus = result.layout.pus;
            result.layout.Scatter(Random(layoutKey).For(episode.layout, index));
            result.layout.pus = pus;
        }
        result.layout.MoveToSector(index, cellCount);
        result.cellIndex = index;
        result.isPlaced = true;
    }
    return result;
}

Layout
SlicingSetup::GetLayoutOfAllCells() const
{
    Layout all = CreateCell(0, {}).layout;
    for (uint32_t index = 1; index < cellCount; ++index)
    {
        const Layout own = CreateCell(index, {}).layout;
        all.otherCbss.push_back(own.cbs);
        all.sus.append_range(own.sus);
        all.pairs.append_range(own.pairs);
    }
    return all;
}

void
SlicingSetup::StartScheduler(CellScheduler& scheduler, const Episode& episode, uint32_t index) const
{
    scheduler.Start(index == 0 ? stream : DeriveStream(stream, Purpose::SCHEDULER, 0, index),
                    episode,
                    GetSeed());
}

} // namespace ns3::cognitive
