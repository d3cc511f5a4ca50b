// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-rate-filter.h"
#include "ns3/cognitive-reuse-model.h"

#include <deque>
#include <vector>

namespace ns3::cognitive
{

/**
 * Forecasts with the model whose recent forecasts had the highest likelihood: a ReuseModel, or one
 * of four RateFilters.
 *
 * The network can learn any pattern, but a few thousand requests leave it too noisy to rank files
 * of similar popularity. The filters need little data, but fit only independent requests.
 */
class ForecastEnsemble
{
  public:
    /// @param initialStepRate See ReuseModel.
    explicit ForecastEnsemble(const CacheConfig& config,
                              double initialStepRate = ReuseModel::MAX_STEP_RATE);

    /// Advances the time by one request, and trains.
    /// @return The forecast for `file`.
    ReuseForecast RecordRequest(FileId file);

    /// See ReuseModel::GetSuccessors.
    const std::vector<FileId>& GetSuccessors() const
    {
        return m_network.GetSuccessors();
    }

    /// See ReuseModel::IsSuccessor.
    bool IsSuccessor(FileId file) const
    {
        return m_network.IsSuccessor(file);
    }

    /// Forecasts a file that has been requested before.
    ReuseForecast Predict(FileId file);

    /// Returns a file's probability per request over the next few capacities; 0 before its first.
    double PredictRate(FileId file);

    /// Returns the number of requests so far.
    int64_t GetTime() const
    {
        return m_time;
    }

    /// Whether a filter explains the requests about as well as the network, after its first
    /// training.
    bool AreRequestsIndependent() const;

  private:
    static constexpr size_t FILTER_COUNT = 4;
    static constexpr size_t NETWORK_INDEX = FILTER_COUNT;
    static constexpr size_t MODEL_COUNT = FILTER_COUNT + 1;
    /// The later intervals end too late to be of use in the selection.
    static constexpr size_t SCORED_INTERVAL_COUNT = 6;

    struct FileState
    {
        std::array<RateFilter::PerLevel, FILTER_COUNT> posteriors; ///< As of the last request.
        int64_t lastTime;
    };

    /// The forecasts that were made at one request, and their outcome.
    struct Prediction
    {
        std::array<ReuseForecast::PerInterval, MODEL_COUNT> hitProbabilities;
        int64_t nextGap = INT64_MAX; ///< To the file's next request.
    };

    /// Returns each model's likelihood of the outcomes in the intervals that end now.
    std::array<double, MODEL_COUNT> ComputeLikelihoods() const;
    void SelectModel();

    ReuseModel m_network;
    std::vector<RateFilter> m_filters;
    std::vector<FileState> m_files;       ///< By ReuseModel::GetFileIndex.
    std::deque<Prediction> m_predictions; ///< By age, until their last scored interval ends.
    std::array<int64_t, ReuseForecast::INTERVAL_COUNT> m_intervalEnds{};
    std::array<double, MODEL_COUNT> m_scores{}; ///< Discounted log-likelihoods.
    double m_scoreWeight = 0; ///< The discounted number of requests in the scores.
    size_t m_selectedIndex = NETWORK_INDEX;
    int64_t m_time = 0;
};

} // namespace ns3::cognitive
