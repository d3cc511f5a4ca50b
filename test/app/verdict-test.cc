// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/cognitive-reproduction.h"
#include "ns3/cognitive-verdict.h"

#include <gtest/gtest.h>
#include <random>

namespace support
{
namespace
{

using ns3::cognitive::SeedEstimate;
using ns3::cognitive::Verdict;

TEST(SeedEstimate, TheIntervalIsStudentsAtTheLevelOfOneAnalysis)
{
    const std::vector<double> values{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, NAN, INFINITY};
    const double standardError = std::sqrt(55.0 / 6 / 10);
    const auto estimate = SeedEstimate::Compute(values, 1);
    EXPECT_DOUBLE_EQ(estimate.center, 5.5);
    EXPECT_EQ(estimate.seedCount, 10);
    EXPECT_FALSE(estimate.isInterquartile);
    // From a table of Student's t with 9 degrees of freedom, at 0.975 and 0.995.
    EXPECT_NEAR(estimate.margin / standardError, 2.262, 1e-3);
    EXPECT_NEAR(SeedEstimate::Compute(values, 5).margin / standardError, 3.250, 1e-3);
    EXPECT_EQ(SeedEstimate::Compute({3}, 1).ClassifyValue(3), Verdict::INCONCLUSIVE);
    EXPECT_EQ(SeedEstimate::Compute({}, 1).ClassifyDifference(3), Verdict::INCONCLUSIVE);
}

TEST(SeedEstimate, ACollapsedSeedSelectsTheInterquartileMean)
{
    const auto estimate =
        SeedEstimate::Compute({164, 162, 6, 160, 165, 163, 161, 166, 159, 164}, 2);
    EXPECT_TRUE(estimate.isInterquartile);
    EXPECT_DOUBLE_EQ(estimate.center, (160 + 161 + 162 + 163 + 164 + 164) / 6.0);
    EXPECT_LT(estimate.margin, 30);
}

TEST(SeedEstimate, TheWholeIntervalDecidesTheVerdict)
{
    const auto make = [](double center, double margin) {
        return SeedEstimate{center, margin, 10, false};
    };
    EXPECT_EQ(make(8, 7).ClassifyDifference(100), Verdict::REPRODUCED);
    EXPECT_EQ(make(8, 9).ClassifyDifference(100), Verdict::INCONCLUSIVE);
    EXPECT_EQ(make(-20, 9).ClassifyDifference(100), Verdict::CONTRADICTED);
    EXPECT_EQ(make(0, 4).ClassifyDifference(-100), Verdict::CONTRADICTED);
    EXPECT_EQ(make(3, 1).ClassifyDifference(100), Verdict::CONTRADICTED);
    EXPECT_EQ(make(95, 4).ClassifyValue(100), Verdict::REPRODUCED);
    EXPECT_EQ(make(100, 11).ClassifyValue(100), Verdict::INCONCLUSIVE);
    EXPECT_EQ(make(85, 6).ClassifyValue(100), Verdict::INCONCLUSIVE);
    EXPECT_EQ(make(115, 4).ClassifyValue(100), Verdict::CONTRADICTED);
}

TEST(SeedEstimate, AddingSeedsUntilAVerdictKeepsTheErrorRate)
{
    constexpr int TRIAL_COUNT = 400;
    std::mt19937_64 random(1);
    // The true difference is 0. Either scheduler collapses with the same probability.
    for (const double collapseProbability : {0.0, 0.1})
    {
        const auto sampleScore = [&] {
            return std::bernoulli_distribution(collapseProbability)(random)
                       ? 0
                       : std::normal_distribution<double>(100, 5)(random);
        };
        int errorCount = 0;
        for (int trial = 0; trial < TRIAL_COUNT; ++trial)
        {
            std::vector<double> differences;
            Verdict verdict = Verdict::INCONCLUSIVE;
            for (size_t count = 10; count <= 20 && verdict == Verdict::INCONCLUSIVE; count *= 2)
            {
                while (differences.size() < count)
                {
                    differences.push_back(sampleScore());
                    differences.back() -= sampleScore();
                }
                verdict = SeedEstimate::Compute(differences, 2).ClassifyDifference(0);
            }
            errorCount += verdict == Verdict::REPRODUCED ? 1 : 0;
        }
        EXPECT_LE(errorCount, 0.05 * TRIAL_COUNT) << collapseProbability;
    }
}

TEST(Findings, AClaimPairsTheCommonSeedsAndNamesItsCases)
{
    const ns3::cognitive::StudyCase first;
    const ns3::cognitive::StudyCase second;
    ns3::cognitive::Findings findings;
    findings.AddOrderingClaim("", "", {{3, 5, 100}, {&first}}, {{1, 2}, {&second}});
    EXPECT_DOUBLE_EQ(findings.claims.at(0).measured.center, 2.5);
    EXPECT_EQ(findings.claims.at(0).cases, (std::set{&first, &second}));
}

} // namespace
} // namespace support
