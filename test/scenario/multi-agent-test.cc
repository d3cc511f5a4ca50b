// SPDX-License-Identifier: GPL-2.0-only

#include "support/cells.h"
#include "support/files.h"

#include "ns3/cognitive-agent-codec.h"
#include "ns3/cognitive-agent-policy.h"

#include <gmock/gmock.h>

namespace support
{

namespace
{

/// Acts with the sum of its row, and with its own rewards so far.
class RowSumPolicy : public AgentPolicy
{
  public:
    void Act(std::span<const float> row, std::span<float> action, AgentContext& /*agent*/) override
    {
        action[0] = std::ranges::fold_left(row, 0.0F, std::plus());
        action[1] = m_rewardSum;
    }

    void ObserveReward(float reward) override
    {
        m_rewardSum += reward;
    }

  private:
    float m_rewardSum = 0;
};

/// Three agents with the rows (1, 2), (10, 20) and (100, 200), and a global state.
Observation
CreateThreeAgentObservation()
{
    Observation observation;
    AgentShape{3, 2, 2, 1}.Allocate(observation);
    const MutableAgentRows rows(observation);
    for (uint32_t agent = 0; agent < 3; ++agent)
    {
        rows.GetRow(agent)[0] = std::pow(10.0F, static_cast<float>(agent));
        rows.GetRow(agent)[1] = 2 * rows.GetRow(agent)[0];
    }
    rows.GetState()[0] = 1e4;
    return observation;
}

} // namespace

using MultiAgent = Ns3Test;

TEST_F(MultiAgent, APolicySeesOnlyItsOwnRowAndRewardsAndRestartsWhenItRejoins)
{
    static const AgentPolicyName<RowSumPolicy> name("three-agents", "row-sum");
    const Ptr<CellScheduler> scheduler = CreateScheduler("row-sum", "three-agents");
    Observation observation = CreateThreeAgentObservation();
    AgentOutcome outcome;
    outcome.rewards = {5, 6, 7};
    const auto runSlot = [&] {
        const Decision decision = scheduler->Decide(observation);
        scheduler->Feedback(observation, outcome);
        return decision.actions;
    };
    EXPECT_THAT(runSlot(), testing::ElementsAre(3, 0, 30, 0, 300, 0));
    MutableAgentRows(observation).SetPresent(1, false);
    EXPECT_THAT(runSlot(), testing::ElementsAre(3, 5, 0, 0, 300, 7));
    MutableAgentRows(observation).SetPresent(1, true);
    EXPECT_THAT(runSlot(), testing::ElementsAre(3, 10, 30, 0, 300, 14));
    scheduler->StartEpisode();
    EXPECT_THAT(runSlot(), testing::ElementsAre(3, 0, 30, 0, 300, 0));
    EXPECT_THAT(GetErrorMessage([&] { scheduler->Decide(Observation()); }),
                testing::HasSubstr("not that of a multi-agent scenario"));
}

TEST_F(MultiAgent, TheCodecScalesRowsOmitsTheStateAndDividesChoicesEvenly)
{
    const auto codec = DeclareAgentSpaces([](const Observation& /*observation*/) {
        return AgentSpaces{{{"a", 0.5, 1}, {"b", 1, 0, true}}, {{"channel", 4}, {"power", 0}}};
    })();
    Observation observation = CreateThreeAgentObservation();
    MutableAgentRows(observation).SetPresent(1, false);
    std::vector<float> values;
    codec->Encode(observation, values);
    EXPECT_THAT(values,
                testing::Pointwise(testing::FloatNear(1e-4),
                                   std::vector<float>{1, 0, 0.4771, 0, 0, 0, 1, 10, 2.3032}));
    EXPECT_EQ(codec->GetObservationNames(observation).at(4), "agent1_a");
    EXPECT_EQ(codec->GetActionNames(observation).at(5), "agent2_power");
    EXPECT_THAT(codec->Decode(observation, std::vector<float>{-1, 0, 0.1, NAN, 1, 7}).actions,
                testing::ElementsAre(0, 0.5, 2, 0, 3, 1));
}

} // namespace support
