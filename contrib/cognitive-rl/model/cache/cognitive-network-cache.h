// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-forecast-ensemble.h"
#include "ns3/cognitive-shadow-cache.h"

#include <deque>
#include <vector>

namespace ns3::cognitive
{

/// A ShadowCache that ranks files by their expected hit utility per byte and unit of time.
/// It admits a requested or predicted file only if that outweighs the fetch and the evicted files.
class NetworkCache : public ShadowCache
{
  public:
    NetworkCache(const CacheConfig& config, double initialStepRate);

    void RecordRequest(FileId file);

    /// Spends the rest of the cap on the best deferred candidates.
    void EndBatch();

    bool AreRequestsIndependent() const
    {
        return m_model.AreRequestsIndependent();
    }

  private:
    struct Candidate
    {
        double benefit; ///< Expected utility of the admission, discounted for its delay.
        double score;
        FileId file;
    };

    /// Returns the highest expected hit utility per byte and request, over the forecast's horizons.
    double ComputeScore(FileId file, const ReuseForecast& forecast) const;
    Candidate CreateCandidate(FileId file, const ReuseForecast& forecast) const;
    /// Updates a cached file's score. Any other file is admitted, deferred or declined.
    void OfferFile(FileId file, const ReuseForecast& forecast);
    void Admit(const Candidate& candidate);
    void RefreshScores();

    ForecastEnsemble m_model;
    std::deque<FileId> m_refreshQueue; ///< The cached files, and some evicted ones.
    std::vector<bool> m_isQueued;
    std::vector<Candidate> m_deferred;
    double m_admissionPrice = 0; ///< Under a cap: the benefit below which an admission is deferred.
    uint32_t m_admissionDemand = 0; ///< This batch's candidates above that price.
    bool m_isWarmUp = true;
};

} // namespace ns3::cognitive
