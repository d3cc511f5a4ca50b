// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-observation.h"

#include <array>
#include <span>
#include <utility>
#include <vector>

namespace ns3::cognitive
{

/**
 * Assigns channels and powers so that the slot's sum of weights is maximal.
 *
 * A link's weight is the fraction of its offered traffic that the grant serves, times a credit for
 * the head packet's urgency. The Hungarian method assigns the channels, and a price per watt
 * enforces the power budget. It is a plain value, so a copy can run on any thread.
 */
class MaxWeight
{
  public:
    /// The attributes of `max-weight`, which documents them.
    struct Credits
    {
        double urllcCredit = 0.3;
        double urllcAgeCredit = 5;
        double progressCredit = 1;
        double slowFactor = 0.3;
        double lateCredit = 0.5;
        double iotCredit = 1;
        double batteryWorth = 25;
    };

    /// With the credits tuned for `cell`, or else for `slicing`.
    explicit MaxWeight(bool isCell);

    explicit MaxWeight(const Credits& credits)
        : m_credits(credits)
    {
    }

    /**
     * @param priorities Empty, or one non-negative weight multiplier per SU, then one per pair.
     * @return The grants; the caches are left unchanged.
     */
    Decision Decide(const Observation& observation, std::span<const double> priorities = {});

  private:
    struct Candidate
    {
        double weight = 0;
        double powerW = 0;
        double rho = 1; ///< IoT pairs only.
    };

    /// One channel that an SU may hold.
    struct SuRow
    {
        uint32_t su;
        std::vector<std::pair<double, double>> levels; ///< (SINR, weight), for any channel.
        std::vector<Candidate> atMaxPower;             ///< Per channel.
        std::vector<double> wattsPerSinr;              ///< Per channel.
    };

    double GetCredit(const UserProfile& profile, const QueueState& queue, double rateBps) const;
    double GetWeight(const Observation& observation, uint32_t su, double bits, double sinr) const;
    void AddSuRows(const Observation& observation, uint32_t su);
    Candidate FindPairCandidate(const Observation& observation,
                                uint32_t pair,
                                uint32_t channel) const;
    double Assign(const Observation& observation, double price, Decision& decision) const;
    Decision AssignWithinBudget(const Observation& observation) const;
    static void AllocateUnusedPower(const Observation& observation, Decision& decision);

    Credits m_credits;
    std::vector<double> m_priorities;
    std::array<double, 3> m_roleWeights{}; ///< One user's weight in the objective, by Role.
    double m_pairWeight = 0;
    double m_efficiencyWeight = 0; ///< Per bit/s.

    std::vector<SuRow> m_suRows;
    std::vector<uint32_t> m_pairs;           ///< The backlogged ones.
    std::vector<Candidate> m_pairCandidates; ///< Per backlogged pair and channel.
};

} // namespace ns3::cognitive
