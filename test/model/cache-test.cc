// SPDX-License-Identifier: GPL-2.0-only

#include "support/cells.h"

#include "ns3/cognitive-cache-references.h"
#include "ns3/cognitive-content-cache.h"
#include "ns3/cognitive-learned-cache.h"
#include "ns3/cognitive-popularity-estimator.h"
#include "ns3/cognitive-rate-filter.h"
#include "ns3/cognitive-request-predictor.h"
#include "ns3/cognitive-zipf.h"

#include <bit>
#include <list>
#include <numeric>

namespace support
{

using testing::ElementsAre;

TEST(Zipf, DrawsFollowThePowerLaw)
{
    const ZipfPopularity zipf(30, 0.8);
    double total = 0;
    for (int rank = 1; rank <= 30; ++rank)
    {
        total += std::pow(rank, -0.8);
    }
    Random random(1);
    std::vector<double> counts(30);
    for (int draw = 0; draw < 1000000; ++draw)
    {
        ++counts[zipf.Draw(random)];
    }
    for (int rank = 1; rank <= 30; ++rank)
    {
        const double expected = 1e6 * std::pow(rank, -0.8) / total;
        EXPECT_NEAR(counts[rank - 1], expected, 4 * std::sqrt(expected));
    }
}

TEST(ContentCache, LruMatchesAReferenceList)
{
    ContentCache cache(200, 20, ContentCache::Policy::LRU);
    const ZipfPopularity zipf(200, 0.7);
    Random random(2);
    std::list<FileId> recent;
    uint64_t misses = 0;
    for (int request = 0; request < 20000; ++request)
    {
        const FileId file = zipf.Draw(random);
        const bool hit = std::ranges::contains(recent, file);
        ASSERT_EQ(cache.Request(file), hit);
        misses += hit ? 0 : 1;
        recent.remove(file);
        recent.push_front(file);
        recent.resize(std::min<size_t>(recent.size(), 20));
    }
    EXPECT_EQ(cache.GetReplacements(), misses);
}

TEST(ContentCache, LfuConvergesToTheMostPopularFiles)
{
    ContentCache cache(30, 4, ContentCache::Policy::LFU);
    const ZipfPopularity zipf(30, 0.8);
    Random random(3);
    for (int request = 0; request < 20000; ++request)
    {
        cache.Request(zipf.Draw(random));
    }
    EXPECT_THAT(cache.GetContents(), ElementsAre(0, 1, 2, 3));
}

TEST(ContentCache, PlacementRespectsCapacityAndReplacementCap)
{
    ContentCache cache(10, 3, ContentCache::Policy::PLACED, 2);
    cache.Place({4, 4, 99, 5, 6, 7});
    EXPECT_THAT(cache.GetContents(), ElementsAre(4, 5));
    cache.StartSlot();
    cache.Place({1, 2, 3});
    EXPECT_THAT(cache.GetContents(), ElementsAre(1, 2, 4))
        << "a cached file is retained if the cap blocks its replacement";
    cache.StartSlot();
    cache.Place({2});
    EXPECT_THAT(cache.GetContents(), ElementsAre(2));
    EXPECT_EQ(cache.GetReplacements(), 4U);
}

std::vector<FileId>
RankAfterBatch(CachePolicy& policy, const std::vector<FileId>& requests)
{
    for (const FileId file : requests)
    {
        policy.RecordRequest(file);
    }
    policy.EndBatch();
    std::vector<FileId> files;
    policy.AppendRankedFiles(files);
    return files;
}

TEST(TopKFiles, MatchesAFullSortWhileScoresIncrease)
{
    TopKFiles<double> top(50, 5);
    std::vector<std::pair<double, FileId>> scores(50);
    Random random(4);
    for (int update = 0; update < 2000; ++update)
    {
        const auto file = static_cast<FileId>(random.Bits() % 50);
        scores[file] = {scores[file].first + random.Uniform(), file};
        top.Update(file, scores[file].first);
    }
    std::ranges::sort(scores, std::greater());
    std::vector<FileId> files;
    top.AppendTo(files);
    EXPECT_TRUE(std::ranges::equal(files, scores | std::views::take(5) | std::views::values));
    EXPECT_FALSE(TopKFiles<double>(50, 0).Update(1, 1));
}

TEST(TopKFiles, EvictsTheLowestPresentScoreWhenScoresRiseAndFall)
{
    TopKFiles<double> top(12, 4);
    std::map<FileId, double> members;
    Random random(5);
    for (int update = 0; update < 3000; ++update)
    {
        const FileId file = random.UniformInteger(12);
        const double score = random.Uniform();
        members[file] = score;
        std::vector<FileId> expected;
        if (members.size() > 4)
        {
            const FileId lowest =
                std::ranges::min(members | std::views::keys, {}, [&](FileId member) {
                    return members.at(member);
                });
            members.erase(lowest);
            expected.assign(lowest == file ? 0 : 1, lowest);
        }
        std::vector<FileId> evicted;
        top.Update(file, score, true, &evicted);
        ASSERT_EQ(evicted, expected) << update;
    }
}

TEST(CachePolicies, HysteresisLfuReplacesOnlyBeyondOneStandardDeviation)
{
    HysteresisLfuPolicy policy(4, 1, 3, 0);
    EXPECT_THAT(RankAfterBatch(policy, {0, 0, 0, 1, 1, 1, 1}), ElementsAre(1));
    // 7 < 4 + sqrt(7 + 4), but 8 > 4 + sqrt(8 + 4).
    EXPECT_THAT(RankAfterBatch(policy, {0, 0, 0, 0}), ElementsAre(1));
    EXPECT_THAT(RankAfterBatch(policy, {0}), ElementsAre(0));
    EXPECT_THAT(RankAfterBatch(policy, std::vector<FileId>(99, 3)), ElementsAre(0)) << "weight 0";
}

TEST(CachePolicies, RequestPredictorRanksTheContinuationOfARepeatedSequenceFirst)
{
    RequestPredictor policy(10, 2);
    EXPECT_THAT(RankAfterBatch(policy, {0, 1, 2, 3, 4, 5}), ElementsAre(5, 4));
    EXPECT_THAT(RankAfterBatch(policy, {0, 1}), ElementsAre(2, 1, 0));
}

TEST(CachePolicies, PopularityEstimatorRanksByCountWithAdditiveSmoothing)
{
    PopularityEstimator policy(10, {0, 0, 0});
    EXPECT_THAT(RankAfterBatch(policy, {12, 12, 11}), ElementsAre(12, 11, 10));
    EXPECT_DOUBLE_EQ(policy.GetTopProbability(1), 2.5 / 4.5);
}

namespace
{

/// Splits `requests` into a warm-up and batches.
RequestLog
CreateRequestLog(const std::vector<FileId>& requests, size_t warmUpCount, size_t batchSize = 1)
{
    RequestLog log{requests, {}};
    for (size_t end = warmUpCount; end < requests.size(); end += batchSize)
    {
        log.batchEnds.push_back(end);
    }
    log.batchEnds.push_back(requests.size());
    return log;
}

std::vector<FileId>
DrawZipfRequests(uint32_t fileCount, double lifetime, size_t requestCount, Random random)
{
    const ZipfPopularity zipf(fileCount, 1);
    PopularityDrift drift(lifetime, random.For(0));
    std::vector<FileId> byRank(fileCount);
    std::ranges::iota(byRank, 0);
    std::vector<FileId> requests(requestCount);
    std::ranges::generate(requests, [&] {
        drift.Advance(byRank);
        return byRank[zipf.Draw(random)];
    });
    return requests;
}

/// The LRU stack model with exponential depths, for which LRU is the optimal policy.
std::vector<FileId>
DrawRecencyRequests(uint32_t fileCount, double meanDepth, size_t requestCount, Random random)
{
    std::vector<FileId> stack(fileCount);
    std::ranges::iota(stack, 0);
    std::vector<FileId> requests(requestCount);
    std::ranges::generate(requests, [&] {
        const auto depth = static_cast<uint32_t>(meanDepth * random.Exponential()) % fileCount;
        std::rotate(stack.begin(), stack.begin() + depth, stack.begin() + depth + 1);
        return stack[0];
    });
    return requests;
}

FileSizes
DrawFileSizes(uint32_t fileCount, Random random)
{
    std::vector<uint32_t> bytes(fileCount);
    std::ranges::generate(bytes,
                          [&] { return 1 + static_cast<uint32_t>(100 * random.Exponential()); });
    return {100, std::make_shared<const std::vector<uint32_t>>(std::move(bytes))};
}

struct ReplayCounts
{
    double hits = 0;
    double fetches = 0;
};

/// Returns the counts after the warm-up, and checks the capacity and the cap in each batch.
ReplayCounts
ReplayLog(auto&& cache, const CacheConfig& config, const RequestLog& log)
{
    ReplayCounts counts;
    size_t index = 0;
    for (const size_t end : log.batchEnds)
    {
        const uint64_t replacementsBefore = cache.GetReplacements();
        const bool isScored = end > log.batchEnds.front();
        for (; index < end; ++index)
        {
            counts.hits += isScored && cache.Contains(log.requests[index]) ? 1 : 0;
            cache.RecordRequest(log.requests[index]);
        }
        cache.EndBatch();
        const uint64_t fetches = isScored ? cache.GetReplacements() - replacementsBefore : 0;
        counts.fetches += static_cast<double>(fetches);
        std::vector<FileId> files;
        cache.AppendRankedFiles(files);
        uint64_t bytes = 0;
        for (const FileId file : files)
        {
            bytes += config.sizes.GetBytes(file);
        }
        EXPECT_LE(bytes, config.capacity * config.sizes.meanBytes);
        EXPECT_LE(fetches, config.replacementsPerBatch);
    }
    return counts;
}

/// The most hits of any cache that admits only the requested file, by dynamic programming over the
/// subsets of the files.
int
ComputeOptimalHits(const CacheConfig& config, const RequestLog& log)
{
    const uint32_t subsetCount = 1U << config.fileCount;
    const auto fitsCapacity = [&](uint32_t subset) {
        uint32_t bytes = 0;
        for (; subset != 0; subset &= subset - 1)
        {
            bytes += config.sizes.GetBytes(std::countr_zero(subset));
        }
        return bytes <= config.capacity * config.sizes.meanBytes;
    };
    std::vector<int> futureHits(subsetCount);
    for (size_t i = log.requests.size(); i-- > 0;)
    {
        const std::vector<int> nextHits = futureHits;
        const uint32_t requested = 1U << log.requests[i];
        for (uint32_t subset = 0; subset < subsetCount; ++subset)
        {
            for (uint32_t next = 0; next < subsetCount; ++next)
            {
                if ((next & ~(subset | requested)) == 0 && fitsCapacity(next))
                {
                    futureHits[subset] = std::max(futureHits[subset], nextHits[next]);
                }
            }
            futureHits[subset] += (subset & requested) != 0 && i >= log.batchEnds.front() ? 1 : 0;
        }
    }
    return futureHits[0];
}

} // namespace

TEST(PopularityDrift, AFileKeepsItsRankForAnExponentialLifetime)
{
    std::vector<FileId> byRank(10000);
    std::ranges::iota(byRank, 0);
    PopularityDrift drift(500, Random(5));
    for (int request = 0; request < 500; ++request)
    {
        drift.Advance(byRank);
    }
    const auto keptCount = std::ranges::count_if(std::views::iota(0U, 10000U),
                                                 [&](FileId rank) { return byRank[rank] == rank; });
    EXPECT_NEAR(keptCount, 10000 * std::exp(-1), 200);
    EXPECT_EQ(std::ranges::to<std::set>(byRank).size(), 10000U);
}

TEST(ContentCache, UnequalSizesCountAgainstTheCapacityInBytes)
{
    const FileSizes sizes{
        10,
        std::make_shared<const std::vector<uint32_t>>(std::vector<uint32_t>{10, 25, 5, 31, 15})};
    ContentCache placed(5, 3, ContentCache::Policy::PLACED, ContentCache::NO_CAP, sizes);
    placed.Place({3, 0, 1, 4, 2});
    EXPECT_THAT(placed.GetContents(), ElementsAre(0, 2, 4));
    ContentCache lru(5, 3, ContentCache::Policy::LRU, ContentCache::NO_CAP, sizes);
    for (const FileId file : {0, 4, 2, 1, 3})
    {
        lru.Request(file);
    }
    EXPECT_THAT(lru.GetContents(), ElementsAre(1, 2));
}

TEST(CacheReferences, BeladysBoundIsTheOptimumAndBoundsItWithUnequalSizes)
{
    for (uint64_t seed = 1; seed <= 40; ++seed)
    {
        const RequestLog log =
            CreateRequestLog(DrawZipfRequests(5, 20, 30, Random(seed)), seed % 8);
        CacheConfig config{.fileCount = 5, .capacity = static_cast<uint32_t>(seed % 3 + 1)};
        EXPECT_EQ(ComputeBeladyBound(config, log), ComputeOptimalHits(config, log)) << seed;
        config.sizes = DrawFileSizes(5, Random(seed));
        EXPECT_GE(ComputeBeladyBound(config, log), ComputeOptimalHits(config, log)) << seed;
    }
}

TEST(CacheReferences, GdsfEvictsByFrequencyPerByteAndAgesItsScores)
{
    const FileSizes sizes{
        2,
        std::make_shared<const std::vector<uint32_t>>(std::vector<uint32_t>{1, 3, 3})};
    RuleCache cache({.fileCount = 3, .capacity = 2, .sizes = sizes}, {CacheRule::Kind::GDSF});
    // File 0 scores 2. Files 1 and 2 evict each other, and score 2/3 more each time.
    for (const FileId file : {0, 1, 2})
    {
        cache.RecordRequest(file);
    }
    EXPECT_THAT(cache.GetChanges().evicted, ElementsAre(1));
    EXPECT_DOUBLE_EQ(cache.GetFiles().GetScore(2), 4.0 / 3);
    cache.RecordRequest(2);
    cache.RecordRequest(2);
    cache.RecordRequest(1);
    EXPECT_THAT(cache.GetChanges().evicted, ElementsAre(1, 0, 2));
}

TEST(HazardNetwork, LearnsExclusiveOr)
{
    HazardNetwork network;
    const auto encode = [](int bits) {
        return HazardNetwork::Input{1, bits % 2 == 1 ? 1.F : -1.F, bits >= 2 ? 1.F : -1.F};
    };
    const auto getTarget = [](int bits) { return bits == 1 || bits == 2 ? 1.F : 0.F; };
    for (int step = 0; step < 4000; ++step)
    {
        const HazardNetwork::Activations activations = network.Evaluate(encode(step % 4));
        network.ApplyGradient(encode(step % 4),
                              activations,
                              {activations.output[0] - getTarget(step % 4)},
                              0.05F);
    }
    for (int bits = 0; bits < 4; ++bits)
    {
        EXPECT_NEAR(network.Evaluate(encode(bits)).output[0], getTarget(bits), 1e-3);
    }
}

TEST(ReuseModel, LearnsAHazardThatNoDecayedCountExpresses)
{
    // In a cycle of 50 files the next request comes after exactly 50, in the third interval.
    ReuseModel model({.fileCount = 50, .capacity = 64});
    ReuseForecast forecast{};
    for (FileId request = 0; request < 3000; ++request)
    {
        model.RecordRequest(request % 50);
        forecast = model.Predict(request % 50);
    }
    EXPECT_LT(forecast.hitProbability[1], 0.02);
    EXPECT_GT(forecast.hitProbability[2], 0.8);
}

TEST(RateFilter, ConvergesToAFilesRateAndDetectsItsEnd)
{
    RateFilter filter(20, {.lifetime = 150});
    RateFilter::PerLevel posterior = filter.GetPrior();
    for (int request = 0; request < 100; ++request)
    {
        filter.RecordRequest(posterior, 45);
    }
    const auto getRate = [&](int64_t age) {
        const ReuseForecast forecast = filter.Predict(posterior, age);
        return forecast.hitProbability[0] / forecast.residenceTime[0];
    };
    EXPECT_NEAR(getRate(0), 1.0 / 45, 0.002);
    EXPECT_GT(getRate(90), 0.8 / 45);
    EXPECT_LT(getRate(900), 0.1 / 45);
    EXPECT_LT(getRate(1000000000), 0.1 / 45) << "an underflow must not raise the rate";
}

TEST(PopularityEstimator, TheForecastStartsFromTheCountsAndFollowsAChange)
{
    PopularityEstimator estimator(10, {100, 600, 0, 300});
    estimator.StartForecast(2);
    EXPECT_THAT(RankAfterBatch(estimator, {}), ElementsAre(11, 13, 10, 12));
    EXPECT_NEAR(estimator.GetTopProbability(1), 0.6, 0.1);
    EXPECT_EQ(RankAfterBatch(estimator, std::vector<FileId>(400, 12))[0], 12U);
    estimator.StopForecast();
    EXPECT_THAT(RankAfterBatch(estimator, {}), ElementsAre(11, 12, 13, 10));
}

uint64_t
CountBestDecayingLfuHits(const CacheConfig& config, const RequestLog& log)
{
    uint64_t bestHits = 0;
    for (const double halfLife : {50.0, 100.0, 200.0, 400.0, 800.0, 1e9})
    {
        bestHits = std::max(bestHits,
                            CountRuleHits(config, {CacheRule::Kind::DECAYING_LFU, halfLife}, log));
    }
    return bestHits;
}

TEST(LearnedCache, MatchesTheBestDecayingLfuOnALargeDriftingLibraryDespiteAFetchCost)
{
    const CacheConfig config{.fileCount = 1000, .capacity = 20, .fetchCost = 0.29};
    const RequestLog log = CreateRequestLog(DrawZipfRequests(1000, 2000, 6000, Random(1)), 1600);
    EXPECT_GT(ReplayLog(LearnedCache(config, ReuseModel::MIN_STEP_RATE), config, log).hits,
              0.99 * CountBestDecayingLfuHits({.fileCount = 1000, .capacity = 20}, log));
}

TEST(LearnedCache, StaysWithinSixHitsOrOnePercentOfLruAgainstAnAdversary)
{
    for (const FileSizes& sizes : {FileSizes{}, DrawFileSizes(200, Random(6))})
    {
        const CacheConfig config{.fileCount = 200, .capacity = 10, .sizes = sizes};
        const std::vector<FileId> requests = DrawZipfRequests(200, 0, 3000, Random(6));
        LearnedCache cache(config, ReuseModel::MIN_STEP_RATE);
        ContentCache lru(200, 10, ContentCache::Policy::LRU, ContentCache::NO_CAP, sizes);
        for (const FileId file : requests | std::views::take(1200))
        {
            cache.RecordRequest(file);
            lru.Request(file);
        }
        cache.EndBatch();
        ASSERT_FALSE(cache.IsFollowingLru());
        double loss = 0;
        double lruHits = 0;
        for (FileId file : requests | std::views::drop(1200))
        {
            // The adversary requests a file that only LRU holds, whenever there is one.
            for (const FileId cached : lru.GetContents())
            {
                file = cache.Contains(cached) ? file : cached;
            }
            const double lruHit = lru.Request(file) ? 1 : 0;
            lruHits += lruHit;
            loss += lruHit - (cache.Contains(file) ? 1 : 0);
            cache.RecordRequest(file);
            cache.EndBatch();
            ASSERT_LE(loss, std::max(6.0, 0.01 * lruHits));
        }
        EXPECT_GE(loss, 3) << "the adversary must cause a loss";
    }
}

TEST(LearnedCache, SpendsItsCapOnTheOneOfTwoInterleavedSequencesThatRepeats)
{
    // The second pass has only the even files.
    std::vector<FileId> requests = std::views::iota(0U, 3000U) | std::ranges::to<std::vector>();
    requests.append_range(std::views::iota(0U, 3000U) | std::views::stride(2));
    const CacheConfig config{.fileCount = 3000, .capacity = 20, .replacementsPerBatch = 3};
    const ReplayCounts counts = ReplayLog(LearnedCache(config, ReuseModel::MIN_STEP_RATE),
                                          config,
                                          CreateRequestLog(requests, 3300, 15));
    EXPECT_GT(counts.hits, 150) << "of 240 admissions";
}

TEST(LearnedCache, IsWithinOnePercentOfTheBestDecayingLfu)
{
    for (const double lifetime : {0, 1000})
    {
        const CacheConfig config{.fileCount = 50, .capacity = 20};
        const RequestLog log =
            CreateRequestLog(DrawZipfRequests(50, lifetime, 20000, Random(1)), 1600);
        const uint64_t bestHits = CountBestDecayingLfuHits(config, log);
        EXPECT_GT(bestHits, 1.04 * CountRuleHits(config, {}, log));
        EXPECT_GT(ReplayLog(LearnedCache(config), config, log).hits, 0.99 * bestHits) << lifetime;
    }
}

TEST(LearnedCache, IsWithinOnePercentOfLruWhereLruIsOptimal)
{
    const RequestLog log =
        CreateRequestLog(DrawRecencyRequests(1000, 40, 5000, Random(2)), 1500, 15);
    for (const uint32_t capacity : {0, 1, 10, 100, 2000})
    {
        for (const uint32_t cap : {0U, 2U, UINT32_MAX})
        {
            const CacheConfig config{.fileCount = 1000,
                                     .capacity = capacity,
                                     .replacementsPerBatch = cap};
            EXPECT_GE(ReplayLog(LearnedCache(config), config, log).hits,
                      0.99 * CountRuleHits(config, {}, log))
                << capacity << " " << cap;
        }
    }
}

TEST(LearnedCache, ReturnsToLruWhenThePatternChanges)
{
    const CacheConfig config{.fileCount = 1000, .capacity = 20};
    LearnedCache cache(config);
    ReplayLog(cache, config, CreateRequestLog(DrawZipfRequests(1000, 0, 3000, Random(3)), 0));
    EXPECT_FALSE(cache.IsFollowingLru());
    ReplayLog(cache, config, CreateRequestLog(DrawRecencyRequests(1000, 15, 10000, Random(3)), 0));
    EXPECT_TRUE(cache.IsFollowingLru());
}

TEST(LearnedCache, PrefetchesARepeatedSequence)
{
    const CacheConfig config{.fileCount = 500, .capacity = 10};
    const RequestLog log =
        CreateRequestLog(std::views::iota(0U, 2000U) | std::views::transform([](FileId i) {
                             return i % 500;
                         }) | std::ranges::to<std::vector>(),
                         1000);
    EXPECT_EQ(CountRuleHits(config, {}, log), 0U);
    EXPECT_GT(ReplayLog(LearnedCache(config), config, log).hits, 950);
}

TEST(GuardedCache, DeclinesFilesThatDoNotRepayTheirFetch)
{
    const CacheConfig config{.fileCount = 3000, .capacity = 20, .fetchCost = 0.3};
    const RequestLog log =
        CreateRequestLog(std::views::iota(0U, 3000U) | std::ranges::to<std::vector>(), 1000);
    EXPECT_EQ(ReplayLog(LearnedCache(config), config, log).fetches, 0);
    EXPECT_EQ(ReplayLog(CreateRuleSelectingCache(config), config, log).fetches, 0);
}

TEST(LearnedCache, BeatsGdsfWithUnequalSizesUnderACap)
{
    const CacheConfig config{.fileCount = 200,
                             .capacity = 10,
                             .sizes = DrawFileSizes(200, Random(4)),
                             .replacementsPerBatch = 2};
    const RequestLog log = CreateRequestLog(DrawZipfRequests(200, 0, 8000, Random(4)), 2000, 15);
    EXPECT_GT(ReplayLog(LearnedCache(config), config, log).hits,
              CountRuleHits(config, {CacheRule::Kind::GDSF}, log));
}

TEST(LearnedCache, ACopyContinuesIdenticallyAndIndependently)
{
    const CacheConfig config{.fileCount = 100, .capacity = 10};
    const RequestLog log = CreateRequestLog(DrawZipfRequests(100, 500, 1500, Random(5)), 0);
    LearnedCache cache(config);
    ReplayLog(cache, config, log);
    LearnedCache copy = cache;
    const ReplayCounts expected = ReplayLog(cache, config, log);
    const ReplayCounts actual = ReplayLog(copy, config, log);
    EXPECT_EQ(actual.hits, expected.hits);
    EXPECT_EQ(actual.fetches, expected.fetches);
}

} // namespace support
