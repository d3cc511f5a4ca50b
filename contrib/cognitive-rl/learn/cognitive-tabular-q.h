// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "cognitive-value-learner.h"

#include <map>

namespace ns3::cognitive::learn
{

/// Tabular Q-learning. The features must be small integers that identify the state. The table is
/// sparse, and unvisited entries are 0.
class TabularQ : public ValueLearner
{
  public:
    TabularQ(double discount, uint64_t seed, const Policy* saved = nullptr);

    uint32_t SelectGreedyAction(const PolicyInput& input) override;
    uint32_t SelectAction(const PolicyInput& input, double exploration) override;
    double Learn(const std::vector<float>& rewards, double learningRate) override;
    void Save(Policy& policy) const override;

  private:
    struct Step
    {
        uint64_t state;
        uint32_t action;
        float bestValue;
    };

    Step FindBest(const PolicyInput& input);

    double m_discount;
    std::map<std::pair<uint64_t, uint32_t>, float> m_values;
    std::vector<Step> m_episode;
    std::vector<float> m_row;
};

} // namespace ns3::cognitive::learn
