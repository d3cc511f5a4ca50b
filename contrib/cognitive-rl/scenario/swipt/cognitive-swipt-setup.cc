// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-swipt-setup.h"

#include "ns3/cognitive-attribute-builder.h"
#include "ns3/cognitive-radio-identity.h"
#include "ns3/constant-position-mobility-model.h"

#include <array>
#include <numeric>

namespace ns3::cognitive
{

Ptr<MobilityModel>
SwiptSetup::CreateMobility(SwiptNode role) const
{
    // The IoT link is on the x axis, and each PU radio is offset in y from the end that it
    // interferes with.
    const std::array<Vector, 4> positions{{{ownDistanceM, fromPrimaryDistanceM, 0},
                                           {0, toPrimaryDistanceM, 0},
                                           {0, 0, 0},
                                           {ownDistanceM, 0, 0}}};
    const auto mobility = CreateObject<ConstantPositionMobilityModel>();
    mobility->SetPosition(positions.at(static_cast<size_t>(role)));
    mobility->AggregateObject(CreateObject<RadioIdentity>(static_cast<uint64_t>(role)));
    return mobility;
}

Ptr<PropagationLossModel>
SwiptSetup::CreateLoss() const
{
    // The gain is d^-exponent for d >= 1 mm.
    const auto loss = CreateObject<LogDistancePropagationLossModel>();
    loss->SetPathLossExponent(lossExponent);
    loss->SetReference(1e-3, -30 * lossExponent);
    return loss;
}

Ptr<RayleighBlockFading>
SwiptSetup::CreateFading(bool training) const
{
    const auto fading = CreateObjectWithAttributes<RayleighBlockFading>(
        "Block",
        TimeValue(NanoSeconds(ToNanos(cell.slotS))));
    fading->AssignStreams(DeriveStream(stream, Purpose::FADING, training ? 1 : 0), GetSeed());
    return fading;
}

ActivityProcess
SwiptSetup::CreateActivity() const
{
    const Ns3Lock lock;
    ThreadSafePtr<PrimaryActivity> model = activity;
    if (!model)
    {
        model = CreateObjectWithAttributes<FixedBusySlotsActivity>("Period",
                                                                   UintegerValue(node.episodeSlots),
                                                                   "BusySlots",
                                                                   UintegerValue(busySlots));
    }
    return {model, {1, 1}, GetRandom(Purpose::ACTIVITY)};
}

std::vector<FileId>
SwiptSetup::RankFiles(const Episode& episode) const
{
    std::vector<FileId> ranks(node.Files());
    std::ranges::iota(ranks, 0);
    const bool reshuffled =
        reshuffleAt > 0 && !episode.IsTraining() && episode.Number() >= reshuffleAt;
    if (shuffled || reshuffled)
    {
        Random random = GetRandom(Purpose::POPULARITY, reshuffled ? 1 : 0);
        random.Shuffle(std::span(ranks).first(node.ownFiles), node.ownFiles);
        random.Shuffle(std::span(ranks).subspan(node.ownFiles), node.primaryFiles);
    }
    return ranks;
}

uint64_t
SwiptSetup::CountEpisodesPerPass(const Episode& episode) const
{
    return (traces.requests->split.GetPart(episode).count - 1) /
               (uint64_t{node.episodeSlots} * node.requests) +
           1;
}

std::span<const FileId>
SwiptSetup::GetEarlierRequests(const Episode& episode) const
{
    constexpr uint64_t MAX_EARLIER_REQUESTS = 1'000'000;
    const uint64_t end = traces.requests->split.GetPart(episode).first;
    return std::span(traces.requests->requests)
        .first(end)
        .last(std::min(end, MAX_EARLIER_REQUESTS));
}

bool
SwiptSetup::StartsEmpty(const Episode& episode) const
{
    // A checkpoint does not contain the cache, so training clears it periodically.
    constexpr uint64_t TRAINING_EPISODES = 100;
    const uint64_t indexInPass =
        traces.requests ? episode.Number() % CountEpisodesPerPass(episode) : 0;
    return (episode.IsTraining() ? indexInPass % TRAINING_EPISODES : indexInPass) == 0;
}

double
SwiptSetup::GetMeanGain(SwiptNode from, SwiptNode to) const
{
    const Ns3Lock lock;
    return DbToLinear(CreateLoss()->CalcRxPower(0, CreateMobility(from), CreateMobility(to)));
}

void
SwiptSetup::StartScheduler(CellScheduler& scheduler, const Episode& episode) const
{
    if (auto* informed = dynamic_cast<InformedScheduler*>(&scheduler))
    {
        if (episode.Number() == 0)
        {
            informed->Inform(*this);
        }
        if (StartsEmpty(episode))
        {
            informed->SetFileRanks(RankFiles(episode));
        }
    }
    scheduler.Start(stream, episode, GetSeed());
}

TypeId
InformedScheduler::GetTypeId()
{
    static TypeId tid = MakeTypeId<InformedScheduler, CellScheduler>("InformedScheduler");
    return tid;
}

} // namespace ns3::cognitive
