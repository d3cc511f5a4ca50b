// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-outcome.h"
#include "ns3/object.h"

namespace ns3::cognitive
{

/**
 * The reward that a learner maximizes. A subclass needs only a TypeId and Evaluate.
 *
 * Learners also evaluate partial decisions, to credit each grant with its marginal reward, so
 * Evaluate must be a pure function of its arguments.
 */
class Reward : public Object
{
  public:
    static TypeId GetTypeId();

    virtual double Evaluate(const Observation& observation, const Outcome& outcome) const = 0;
};

/// The objective after the guard: by the formulas, or on the queues where there are any.
class ObjectiveReward : public Reward
{
  public:
    static TypeId GetTypeId();

    double Evaluate(const Observation& observation, const Outcome& outcome) const override;
};

/// Equation (26): the formulas' objective times sigmoid(limit - worst requested INR), in dB.
class PublishedReward : public Reward
{
  public:
    static TypeId GetTypeId();

    double Evaluate(const Observation& observation, const Outcome& outcome) const override;
};

} // namespace ns3::cognitive
