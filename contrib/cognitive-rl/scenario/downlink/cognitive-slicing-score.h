// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-outcome.h"

namespace ns3::cognitive
{

/// Equations (3), (5) and (6) on the rates of one slot.
Score ScoreByFormulas(const Observation& observation, const Outcome& outcome);

/**
 * One slot's contribution to the measured objective, for a cell with queues.
 *
 * Spectral efficiency counts the bits that leave the queues. A packet's QoE is credited per
 * transmitted bit: in full if the slot's rate would satisfy it, and by half if it is late but the
 * rate meets the user's threshold, since serving it unblocks later packets.
 */
Score ScoreOnQueues(const Observation& observation, const Outcome& outcome);

/// The fraction of a packet's QoE that is credited to bits sent at this rate: 1, 0.5 or 0.
double ComputeQoeCredit(const UserProfile& profile, const QueueState& queue, double rateBps);

/// ScoreOnQueues if there are queues, else the formulas' score. In `cell` the objective is
/// ScoreCellSlot.
Score ScoreSlot(const Observation& observation, const Outcome& outcome);

/// Sets each grant's SINR from the observation, after the guard, with all pairs transmitting.
void PredictSinrs(const Observation& observation, Outcome& outcome);

/// Predicts a decision's outcome after the guard, assuming that nothing changes within the slot.
void PredictOutcome(const Observation& observation, const Decision& decision, Outcome& outcome);

} // namespace ns3::cognitive
