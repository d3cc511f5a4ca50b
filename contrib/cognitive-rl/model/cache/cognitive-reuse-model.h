// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-hazard-network.h"
#include "ns3/cognitive-random.h"
#include "ns3/cognitive-reuse-forecast.h"
#include "ns3/cognitive-shadow-cache.h"

#include <algorithm>

namespace ns3::cognitive
{

/**
 * Predicts the time to each file's next request, and learns online. Time is counted in requests.
 *
 * The hazard rate is constant within each of eight intervals, which grow geometrically from a
 * quarter of the cache's capacity. It is a base rate times a HazardNetwork's correction. The base
 * rate is a mixture of the file's decayed request frequencies, which needs few requests to fit. The
 * network maximizes the likelihood of replayed samples, right-censored at the current time.
 */
class ReuseModel
{
  public:
    static constexpr size_t INTERVAL_COUNT = ReuseForecast::INTERVAL_COUNT;
    using PerInterval = ReuseForecast::PerInterval;

    /// Limits of the gradient steps per request, which fall as requests accumulate.
    static constexpr double MIN_STEP_RATE = 0.25;
    static constexpr double MAX_STEP_RATE = 16;

    /// @param initialStepRate Gradient steps per request at the start, within those limits.
    explicit ReuseModel(const CacheConfig& config, double initialStepRate = MAX_STEP_RATE);

    /// Advances the time by one request, and trains.
    /// @return The probability that the request continues a repeated sequence.
    float RecordRequest(FileId file);

    /// The files that followed the last request's previous occurrence: candidates for prefetching.
    const std::vector<FileId>& GetSuccessors() const
    {
        return m_successors;
    }

    /// Whether a requested file is expected soon, as part of a repeated sequence.
    bool IsSuccessor(FileId file) const;

    /// Forecasts a file that has been requested before. Its features may become a training sample.
    ReuseForecast Predict(FileId file);

    bool HasRequest(FileId file) const
    {
        return m_historyIndices[file] != 0;
    }

    /// Returns a requested file's position in the order of first requests, from 0.
    uint32_t GetFileIndex(FileId file) const
    {
        return m_historyIndices[file] - 1;
    }

  private:
    static constexpr size_t SCALE_COUNT = 8;
    using PerScale = std::array<float, SCALE_COUNT>;

    struct FileHistory
    {
        PerScale counts{}; ///< Decayed at each half-life, as of the last request.
        int64_t lastTime = -1;
        int64_t successorTime = -1; ///< When it became a successor; -1 if requested since.
        float lastGap = 0;          ///< Between its last two requests; 0 if it had one.
        uint8_t successorDistance = 0;
        uint8_t successorClass = 0;
    };

    /// Discounted counts for the successors that were found with the same evidence.
    struct SuccessorStats
    {
        float foundCount = 2;
        float requestedCount = 0.1F; ///< Without the requests that the mixture explains.

        float GetPrecision() const
        {
            return std::min(1.F, requestedCount / foundCount);
        }
    };

    static constexpr uint8_t MATCH_WINDOW = 4;

    struct Request
    {
        FileId file;
        uint32_t previousGap; ///< To the file's previous request; 0 if there is none.
        uint32_t nextGap;     ///< To its next request; 0 until then.
    };

    struct Sample
    {
        HazardNetwork::Input input;
        PerInterval baseRates;
        int64_t time;
        int64_t lastTime; ///< Of the file's last request, which links to its next one.
    };

    Request& GetRequest(int64_t time);
    bool IsStored(int64_t time) const;
    PerScale GetCounts(const FileHistory& history) const;
    /// Returns the mixture's rate for `counts` before the update.
    float UpdateMixture(const PerScale& counts);
    float GetSuccessorRate(const FileHistory& history) const;
    /// Returns a mask with bit n set if a recent request repeats the one at `previousTime` - n.
    uint32_t FindStrides(int64_t previousTime);
    void FindSuccessors(int64_t previousTime, bool wasSuccessor);
    void TrainNetwork();
    Sample CreateSample(FileId file) const;
    void StoreSample(const Sample& sample);
    void TrainOnSample(const Sample& sample);

    double m_initialStepRate;
    uint32_t m_capacity;
    FileSizes m_sizes;
    float m_timeUnit;
    PerInterval m_intervalLengths;
    PerScale m_decayRates{};
    std::array<PerInterval, SCALE_COUNT> m_meanDecays{}; ///< Over each interval, from now.
    PerInterval m_successorDecays{};

    int64_t m_time = -1;                    ///< The index of the last request.
    std::vector<uint32_t> m_historyIndices; ///< Per file; 0 before its first request.
    std::vector<FileHistory> m_histories{1};
    std::vector<Request> m_requests; ///< A ring buffer.
    std::vector<FileId> m_successors;

    PerScale m_totalCounts{};
    PerScale m_mixtureWeights{};
    PerScale m_ratesPerCount{};
    float m_uniformWeight =
        1.F / SCALE_COUNT; ///< Of the component that is equal for all known files.
    float m_uniformRate = 0;
    /// By the number of matching requests, whether the request was itself a successor, and whether
    /// the distance is a recent stride.
    std::array<SuccessorStats, size_t{4} * (MATCH_WINDOW + 1)> m_successorStats{};
    float m_repeatRatio = 0.5;  ///< Recent ratio of requests for files that were requested before.
    float m_successorRatio = 0; ///< Recent ratio of requests for successors.

    HazardNetwork m_network;
    HazardNetwork m_averagedNetwork; ///< Makes the forecasts, with less gradient noise.
    std::vector<Sample> m_samples;
    double m_trainingCredit = 0;
    Random m_random{1};
};

} // namespace ns3::cognitive
