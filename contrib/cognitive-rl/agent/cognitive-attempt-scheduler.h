// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-features.h"
#include "ns3/cognitive-policy-gradient.h"
#include "ns3/cognitive-policy-scheduler.h"
#include "ns3/cognitive-reward.h"

namespace ns3::cognitive
{

/**
 * The base of the two policy gradients. Backlogged users are scheduled sequentially, and
 * one network scores each candidate (free channel, power). Channels are never shared, and every
 * action satisfies the constraints.
 *
 * In training it samples several decisions per slot. The first is executed. All are rewarded by
 * their predicted outcome, for REINFORCE with a group baseline.
 */
class AttemptScheduler : public PolicyScheduler
{
  public:
    Decision Decide(const Observation& observation) override;
    void Feedback(const Observation& observation, const Outcome& outcome) override;

  protected:
    explicit AttemptScheduler(std::string scenario);

    /// Adds the attributes to a subclass's TypeId, with its default reward and features.
    static TypeId AddAttributes(TypeId type, TypeId reward, TypeId features);

    /// Throws Error unless `values` has `nameCount` finite values for each candidate.
    static void CheckFeatures(TypeId type,
                              const std::vector<float>& values,
                              size_t candidateCount,
                              size_t nameCount);

    std::vector<std::string> GetFeatureNames(const Observation& observation) override;
    void Build(const Observation& observation, const Policy* saved) override;
    void SaveLearners(Policy& policy) const override;
    void SerializeState(const StateArchive& archive) override;

    /// Returns the backlogged users by descending SINR under PBS interference. The first ones can
    /// use busy channels, which leaves the idle ones to the others.
    virtual std::vector<uint32_t> OrderUsers(const Observation& observation) const;

    /// Makes the decisions that precede the users' turns. `attempt` is empty for greedy actions.
    virtual void StartAttempt(Turn& /*turn*/, std::optional<uint32_t> /*attempt*/)
    {
    }

    /// Ends the slot's group of attempts, given the return of each.
    virtual void Learn(const std::vector<double>& returns,
                       double learningRate,
                       double entropyWeight);

    std::vector<int64_t> GetHiddenSizes() const
    {
        return {m_hiddenUnits, m_hiddenUnits};
    }

    double m_otherCellShare = 0;

  private:
    struct ChannelCandidate
    {
        uint32_t channel;
        double maxSinr;
    };

    /// Samples a decision, or selects the greedy one if `attempt` is empty.
    Decision SampleDecision(const Observation& observation,
                            const std::vector<uint32_t>& order,
                            std::optional<uint32_t> attempt);
    double EvaluateReward(const Observation& observation, const Decision& decision);
    void BuildInput(const Turn& turn);

    void SelectCandidateChannels(const Turn& turn);
    void ComputeRequiredPowers(const Observation& observation, const std::vector<uint32_t>& order);
    void AppendPowerActions(const Turn& turn, uint32_t channel, double requiredSinr);

    TypeId m_rewardType;
    TypeId m_featuresType;
    uint32_t m_hiddenUnits = 0;
    double m_learningRate = 0;
    uint32_t m_attempts = 0;
    double m_entropyWeight = 0;

    Ptr<Features> m_features;
    Ptr<Reward> m_reward;
    std::unique_ptr<learn::PolicyGradient> m_learner;
    learn::PolicyInput m_input;
    Outcome m_predicted;
    std::vector<double> m_returns;
    size_t m_featureCount = 0;
    size_t m_powerActionCount = 0;
    /// Each user's required power in W and its index in the order, by ascending power.
    std::vector<std::pair<double, size_t>> m_requiredPowers;
    std::vector<ChannelCandidate> m_busyCandidates;
    std::vector<uint32_t> m_candidateChannels;
    std::vector<double> m_powersW; ///< Per action of m_input.
};

} // namespace ns3::cognitive
