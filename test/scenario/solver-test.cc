// SPDX-License-Identifier: GPL-2.0-only

#include "support/cells.h"

#include "ns3/cognitive-assignment.h"
#include "ns3/cognitive-slicing-score.h"
#include "ns3/cognitive-slot-solver.h"
#include "ns3/cognitive-transportation-solver.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace support
{

using Solver = Ns3Test;

/// The best objective for given channels and minimum powers, by bisection on the water level.
double
ComputeWaterFilling(const Observation& observation,
                    const std::vector<int32_t>& channels,
                    const std::vector<double>& minPowersW)
{
    Decision decision(observation);
    double low = 0;
    double high = 1e9;
    for (int step = 0; step <= 70; ++step)
    {
        const double level = step < 70 ? (low + high) / 2 : low;
        double totalW = 0;
        for (uint32_t n = 0; n < observation.Users(); ++n)
        {
            if (channels[n] != NO_CHANNEL)
            {
                decision.sus[n] = {
                    channels[n],
                    std::min(std::max(level - 1 / observation.SinrPerWatt(n, channels[n]),
                                      minPowersW[n]),
                             observation.capW[channels[n]])};
                totalW += decision.sus[n].powerW;
            }
        }
        (totalW > observation.cell.maxPowerW ? high : low) = level;
    }
    Outcome outcome;
    PredictOutcome(observation, decision, outcome);
    return outcome.score.objective;
}

/// Tries every channel, or none, and both kinds of minimum power, for each user from `su` on.
double
SearchExhaustively(const Observation& observation,
                   std::vector<int32_t>& channels,
                   std::vector<double>& minPowersW,
                   uint32_t su = 0)
{
    if (su == observation.Users())
    {
        return ComputeWaterFilling(observation, channels, minPowersW);
    }
    double best = SearchExhaustively(observation, channels, minPowersW, su + 1);
    for (int32_t k = 0; std::cmp_less(k, observation.Channels()); ++k)
    {
        if (std::count(channels.begin(), channels.begin() + su, k) > 0)
        {
            continue;
        }
        channels[su] = k;
        for (const double sinr :
             {0.0, std::exp2(observation.sus[su].profile.GetThresholdBps() / 180e3) - 1})
        {
            minPowersW[su] = sinr / observation.SinrPerWatt(su, k);
            best = std::max(best, SearchExhaustively(observation, channels, minPowersW, su + 1));
        }
    }
    channels[su] = NO_CHANNEL;
    return best;
}

TEST_F(Solver, IsWithinTwoPercentOfBruteForceAndBelowItsBound)
{
    Random random(3);
    double minRatio = 1;
    for (int trial = 0; trial < 2000; ++trial)
    {
        SlotLevelCell cell(
            MakeSetup({{"LayoutRun", std::format("{}", trial)},
                       {"Pus", "3"},
                       {"EmbbUsers", std::format("{}", 1 + random.UniformInteger(3))},
                       {"UrllcUsers", std::format("{}", 1 + random.UniformInteger(2))},
                       {"Channels", std::format("{}", 2 + random.UniformInteger(3))},
                       {"Noise", trial % 3 == 0 ? "1e-10" : "1e-7"},
                       {"Alpha", std::format("{:g}", 0.1 * random.UniformInteger(10))},
                       {"Fading", trial % 2 == 0 ? "true" : "false"}}),
            Scoring::FORMULAS);
        cell.Reset({trial, 0});
        const Observation& observation = cell.Observe();
        std::vector<int32_t> channels(observation.Users(), NO_CHANNEL);
        std::vector<double> minPowersW(observation.Users());
        const double best = SearchExhaustively(observation, channels, minPowersW);
        const SlotSolution solution = SolveSlot(observation);
        const Outcome& outcome = cell.Step(solution.decision);
        EXPECT_GE(outcome.score.objective, 0.98 * best) << "trial " << trial;
        EXPECT_NEAR(solution.objective, outcome.score.objective, 1e-6);
        EXPECT_GE(solution.upperBound, best - 1e-6);
        EXPECT_EQ(outcome.corrections.totalPower + outcome.corrections.interference, 0U);
        minRatio = std::min(minRatio, best > 0 ? outcome.score.objective / best : 1);
    }
    RecordProperty("min_ratio", std::format("{:g}", minRatio));
}

TEST(Assignment, MatchesExhaustiveSearch)
{
    Random random(9);
    for (int trial = 0; trial < 300; ++trial)
    {
        const uint32_t rows = 1 + random.UniformInteger(6);
        const uint32_t columns = 1 + random.UniformInteger(6);
        std::vector<double> values(size_t{rows} * columns);
        std::ranges::generate(values, [&] { return random.UniformInteger(5); });
        const auto total = [&](const std::vector<int32_t>& columnOf) {
            double sum = 0;
            for (uint32_t row = 0; row < rows; ++row)
            {
                sum += columnOf[row] >= 0 && std::cmp_less(columnOf[row], columns)
                           ? values[row * columns + columnOf[row]]
                           : 0;
            }
            return sum;
        };
        std::vector<int32_t> order(std::max(rows, columns));
        std::ranges::iota(order, 0);
        double best = 0;
        do
        {
            best = std::max(best, total(order));
        } while (std::ranges::next_permutation(order).found);
        EXPECT_EQ(total(SolveAssignment(values, rows, columns)), best);
    }
}

TEST(Transportation, MatchesTheHungarianMethodFromAnyWarmStart)
{
    Random random(5);
    for (int trial = 0; trial < 300; ++trial)
    {
        std::vector<uint32_t> demands(1 + random.UniformInteger(8));
        std::ranges::generate(demands, [&] { return 1 + random.UniformInteger(4); });
        const uint32_t totalDemand = std::reduce(demands.begin(), demands.end());
        const uint32_t columnCount = totalDemand + (trial % 3) * random.UniformInteger(10);
        TransportationSolver solver(demands, columnCount);
        for (int problem = 0; problem < 4; ++problem)
        {
            std::vector<double> expanded;
            for (size_t row = 0; row < demands.size(); ++row)
            {
                // Small integers give many ties.
                std::ranges::generate(solver.GetWeights(row), [&] {
                    return trial % 2 == 0 ? random.UniformInteger(4) : random.Exponential();
                });
                for (uint32_t copy = 0; copy < demands[row]; ++copy)
                {
                    expanded.append_range(solver.GetWeights(row).first(columnCount));
                }
            }
            const std::vector<int32_t> columns =
                SolveAssignment(expanded, totalDemand, columnCount);
            double expected = 0;
            for (size_t row = 0; row < columns.size(); ++row)
            {
                expected += expanded[row * columnCount + columns[row]];
            }
            const std::vector<int32_t> rows = solver.Solve();
            double total = 0;
            std::vector<uint32_t> counts(demands.size());
            for (size_t column = 0; column < columnCount; ++column)
            {
                if (rows[column] != TransportationSolver::NO_ROW)
                {
                    total += solver.GetWeights(rows[column])[column];
                    ++counts[rows[column]];
                }
            }
            ASSERT_EQ(counts, demands) << "trial " << trial;
            ASSERT_NEAR(total, expected, 1e-9) << "trial " << trial;
        }
    }
    EXPECT_THROW(TransportationSolver({2, 2}, 3), Error);
}

TEST_F(Solver, GroupingIdenticalChannelsKeepsTheObjective)
{
    for (const char* channels : {"40", "90"})
    {
        SlotLevelCell cell(
            MakeSetup({{"EmbbUsers", "30"}, {"UrllcUsers", "31"}, {"Channels", channels}}),
            Scoring::FORMULAS);
        cell.Reset({0, 0});
        Observation observation = cell.Observe();
        const SlotSolution grouped = SolveSlot(observation);
        // The same gains, stored per channel, make each channel a group of its own.
        observation.sus[0].gain = {observation.sus[0].gain[0],
                                   std::vector<double>(observation.Channels(), 1)};
        const SlotSolution ungrouped = SolveSlot(observation);
        EXPECT_NEAR(grouped.objective, ungrouped.objective, 1e-9);
        EXPECT_NEAR(grouped.upperBound, ungrouped.upperBound, 1e-9);
        EXPECT_NEAR(cell.Step(grouped.decision).score.objective, grouped.objective, 1e-6);
    }
}

} // namespace support
