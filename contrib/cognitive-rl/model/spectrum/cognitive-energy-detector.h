// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-random.h"

#include <span>
#include <vector>

namespace ns3::cognitive
{

/// Parameters of the CBS's spectrum sensing.
struct Sensing
{
    /// Sensing time in s at the start of each slot, during which no secondary transmits. 0 is
    /// perfect sensing.
    double seconds = 0;
    double falseAlarm = 0.01; ///< Target probability.
    /// Maximum ratio of slots in which the interference at a given PU may exceed its limit.
    double violationBound = 1e-3;
    uint32_t sensors = 1;       ///< The CBS, and the SUs that receive the PBS best.
    bool needsMajority = false; ///< Otherwise one sensor's detection makes a channel busy.
    /// Slots for which a foreign PU's channel stays busy after a detection.
    uint32_t holdOffSlots = 0;
};

/**
 * Compares the energy of one channel's complex samples with a threshold, at one sensor or at
 * several whose decisions are fused by a k-of-n rule.
 *
 * Idealized: signal and noise are Gaussian, with known powers. The threshold is the one for
 * `falseAlarm`, lowered as far as `missLimit` requires, so a low SNR increases false alarms but not
 * missed detections.
 */
class EnergyDetector
{
  public:
    /// @param samples Complex samples per decision.
    /// @param falseAlarm Target probability of a false alarm.
    /// @param missLimit Maximum probability of a missed detection.
    /// @param quorum The channel is busy if at least this many of the `sensors` detect a signal.
    /// Both probabilities apply to that decision.
    EnergyDetector(double samples,
                   double falseAlarm,
                   double missLimit,
                   uint32_t sensors = 1,
                   uint32_t quorum = 1);

    /// Sets the linear SNR of the PBS's signal at the detector.
    void SetSnr(double snr);
    /// The same per sensor. All sensors share one threshold.
    void SetSnrs(std::span<const double> snrs);

    /// Draws one decision for a channel whose true state is `busy`.
    bool Sense(bool busy, Random& random) const;
    /// Draws one decision from the received signal power over the noise at each sensor.
    bool Sense(std::span<const double> snrs, Random& random) const;

    /// Whether a signal with these SNRs is missed with at most the probability `missLimit`.
    bool IsDetectable(std::span<const double> snrs) const;

    /// The probabilities of a false alarm and of a missed detection, in closed form.
    double GetFalseAlarmProbability() const;
    double GetMissProbability() const;

  private:
    double ComputeMissProbability(std::span<const double> snrs, double threshold) const;

    double m_samples;
    double m_missLimit;
    uint32_t m_quorum;
    double m_falseAlarmThreshold; ///< In units of one sample's noise energy.
    double m_missThreshold;       ///< To be multiplied by 1 + SNR.
    std::vector<double> m_snrs;
    double m_threshold = 0;
};

} // namespace ns3::cognitive
