// SPDX-License-Identifier: GPL-2.0-only

#include "support/cell.h"

#include "ns3/cognitive-cache-references.h"
#include "ns3/cognitive-lfu-placement.h"

#include <numeric>

namespace support
{
namespace
{

using CellCache = Ns3Test;

/// A scheduler that only places the caches, for one episode.
Ptr<CellScheduler>
CreateLearnedPlacement()
{
    const auto caches = std::make_shared<std::vector<std::unique_ptr<CachePolicy>>>();
    return CreateObject<ScriptedCell>(
        [=](const Observation& observation, Decision& decision, Random&) {
            PlacePairCaches(observation, decision, *caches, [&](const PairObservation& pair) {
                return CreateLearnedPairCache(observation, pair, 0);
            });
        });
}

std::map<std::string, double>
ComputeReferenceHitRatios(const SlicingSetup& setup, const SlicingMetrics& metrics)
{
    CacheReferences references;
    for (const SlicingMetrics::Pair& pair : metrics.pairs)
    {
        references.AddLog(CreatePairCacheConfig(setup.cell, setup.pairs.node), pair.requestLog);
    }
    return references.GetHitRatios() | std::ranges::to<std::map>();
}

TEST_F(CellCache, FileSizesAreLogNormalWithTheMeanContentBytes)
{
    const PairParameters node =
        MakeCell({{"OwnFiles", "20000"}, {"ContentBytes", "2000"}, {"FileSizeSigma", "0.5"}})
            .pairs.node;
    std::vector<uint32_t> bytes = *node.fileBytes;
    std::ranges::sort(bytes);
    EXPECT_NEAR(std::accumulate(bytes.begin(), bytes.end(), 0.0) / bytes.size(), 2000, 30);
    EXPECT_NEAR(bytes[bytes.size() / 2], 2000 * std::exp(-0.125), 30);
}

TEST_F(CellCache, BothLevelsSendEachFileAtItsSize)
{
    const SlicingSetup setup = MakeCell({{"IotPairs", "1"},
                                         {"FileSizeSigma", "1"},
                                         {"OwnFiles", "1"},
                                         {"PrimaryRequestsPerSecond", "0"}});
    const uint32_t fileBytes = setup.pairs.node.GetFileBytes(0);
    ASSERT_NE(fileBytes, setup.pairs.node.contentBytes);
    for (const bool packets : {false, true})
    {
        double queuedBits = 0;
        const auto scheduler = CreateObject<ScriptedCell>(
            [&](const Observation& observation, Decision& decision, Random&) {
                decision.iot[0].cache = {0};
                queuedBits = std::max(queuedBits, observation.pairs[0].queue.headBits);
            });
        const SlicingMetrics metrics = RunAtLevel(packets, setup, scheduler, 200);
        EXPECT_EQ(queuedBits, 8 * fileBytes) << packets;
        EXPECT_EQ(metrics.GetHitRatio(), 1) << packets;
    }
}

TEST_F(CellCache, TheLruReferenceEqualsTheHeuristicsLruCaches)
{
    Config::SetDefault("ns3::cognitive::HeuristicScheduler::Lru", StringValue("true"));
    const SlicingSetup setup = MakeCell({{"FileSizeSigma", "1"}, {"PopularityLifetime", "500"}});
    const SlicingMetrics metrics =
        RunAtLevel(false, setup, CreateScheduler("heuristic", CELL), 2000);
    // They differ only where a pair has several requests in one slot.
    EXPECT_NEAR(metrics.GetHitRatio(),
                ComputeReferenceHitRatios(setup, metrics).at("hit_ratio_lru"),
                0.005);
    EXPECT_GT(metrics.GetBackhaulShare(), 0.3);
}

TEST_F(CellCache, UnderDriftTheLearnedCacheLiesBetweenTheRulesAndBeladysBound)
{
    const SlicingSetup setup = MakeCell(
        {{"PopularityLifetime", "1000"}, {"RequestsPerSecond", "400"}, {"HistorySeconds", "4"}});
    const SlicingMetrics metrics = RunAtLevel(false, setup, CreateLearnedPlacement(), 3000);
    const auto references = ComputeReferenceHitRatios(setup, metrics);
    for (const char* key : {"hit_ratio_lru", "hit_ratio_lfu", "hit_ratio_gdsf"})
    {
        EXPECT_GT(metrics.GetHitRatio(), references.at(key) + 0.02) << key;
    }
    EXPECT_LT(metrics.GetHitRatio(), references.at("hit_ratio_belady"));
}

TEST_F(CellCache, ALifetimeUnderAHundredthOfTheLibraryIsRefused)
{
    EXPECT_THAT(GetErrorMessage([] { MakeCell({{"PopularityLifetime", "0.1"}}); }),
                testing::HasSubstr("--popularityLifetime=0.1: expected 0, or at least 0.5"));
}

} // namespace
} // namespace support
