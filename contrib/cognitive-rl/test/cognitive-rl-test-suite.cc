// SPDX-License-Identifier: GPL-2.0-only

// The suite for an ns-3 tree's test.py. It shows that the module works with that ns-3; the
// project's own test/ directory has the full tests.

#include "ns3/cognitive-cell-scenario.h"
#include "ns3/cognitive-registry.h"
#include "ns3/cognitive-slicing-runs.h"
#include "ns3/cognitive-swipt-runs.h"
#include "ns3/cognitive-swipt-scenario.h"
#include "ns3/test.h"

namespace ns3::cognitive
{

namespace
{

class LevelsAgreeTest : public TestCase
{
  public:
    LevelsAgreeTest()
        : TestCase("The slot level's queues give the packet level's results")
    {
    }

  private:
    void DoRun() override
    {
        const SlicingSetup setup = CreateObject<SlicingScenario>()->CreateSetup();
        const SlicingMetrics slots =
            RunSlots(setup, CreateScheduler("m-lwdf"), 500, Scoring::QUEUES);
        const SlicingMetrics packets = RunPackets(setup, CreateScheduler("m-lwdf"), 500);
        NS_TEST_EXPECT_MSG_GT(packets.GetPackets().delivered, 200, "about 350 packets are sent");
        NS_TEST_EXPECT_MSG_EQ(slots.GetPackets().delivered,
                              packets.GetPackets().delivered,
                              "packets");
        NS_TEST_EXPECT_MSG_EQ_TOL(slots.GetScore().objective,
                                  packets.GetScore().objective,
                                  1e-12,
                                  "objective");
    }
};

class SwiptRewardTest : public TestCase
{
  public:
    SwiptRewardTest()
        : TestCase("The SWIPT link gives the reference reward at both levels")
    {
    }

  private:
    void DoRun() override
    {
        const SwiptSetup setup = CreateObject<SwiptScenario>()->CreateSetup();
        const Ptr<CellScheduler> random = CreateScheduler("random", SWIPT);
        NS_TEST_EXPECT_MSG_EQ_TOL(RunSwiptSlots(setup, random, 1000).totals.Reward(),
                                  51.8,
                                  2,
                                  "random's reward");
        const double onPackets = RunSwiptPackets(setup, random, 3).totals.Reward();
        NS_TEST_EXPECT_MSG_EQ_TOL(onPackets,
                                  RunSwiptSlots(setup, random, 3).totals.Reward(),
                                  1e-6,
                                  "the same draws");
    }
};

class CellBalanceTest : public TestCase
{
  public:
    CellBalanceTest()
        : TestCase("The cell's IoT pairs serve requests, and their energy balances")
    {
    }

  private:
    void DoRun() override
    {
        const SlicingSetup setup = CreateObject<CellScenario>()->CreateSetup();
        const SlicingMetrics metrics = RunPackets(setup, CreateScheduler("heuristic", CELL), 500);
        NS_TEST_EXPECT_MSG_GT(metrics.GetIotServedShare(), 0.2, "requests served");
        for (const SlicingMetrics::Pair& pair : metrics.pairs)
        {
            const EnergyAccount& energy = pair.energy;
            NS_TEST_EXPECT_MSG_EQ_TOL(5e-6 + energy.harvestedJ,
                                      energy.spentJ + energy.spilledJ + energy.levelJ,
                                      1e-13,
                                      "joules");
        }
    }
};

class CognitiveRlTestSuite : public TestSuite
{
  public:
    CognitiveRlTestSuite()
        : TestSuite("cognitive-rl")
    {
        AddTestCase(new LevelsAgreeTest);
        AddTestCase(new SwiptRewardTest);
        AddTestCase(new CellBalanceTest);
    }
};

CognitiveRlTestSuite g_suite;

} // namespace

} // namespace ns3::cognitive
