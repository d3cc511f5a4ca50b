// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-reuse-model.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

namespace ns3::cognitive
{

namespace
{

constexpr int64_t STORED_REQUEST_COUNT = 1 << 20;
constexpr size_t REPLAY_SAMPLE_COUNT = 8192;

/// The time constant, in requests, of a successor's additional request rate.
constexpr int64_t SUCCESSOR_WINDOW = 16;
constexpr float MIN_SUCCESSOR_PRECISION = 0.05F;

/// Returns log2(x) within 0.09, for a normal x > 0.
float
EstimateLog2(float x)
{
    return static_cast<float>(std::bit_cast<int32_t>(x)) * 0x1p-23F - 127;
}

/// Returns the hazard rates for base rates and the network's outputs.
ReuseModel::PerInterval
CorrectRates(const ReuseModel::PerInterval& baseRates, const HazardNetwork::Output& output)
{
    ReuseModel::PerInterval rates = ApproximateExp(output);
    for (size_t b = 0; b < rates.size(); ++b)
    {
        rates[b] *= baseRates[b];
    }
    return rates;
}

/// Returns the mean of exp(-rate * time) over each of consecutive intervals from time 0.
ReuseModel::PerInterval
ComputeMeanDecays(double rate, const ReuseModel::PerInterval& lengths)
{
    ReuseModel::PerInterval means{};
    double start = 0;
    for (size_t b = 0; b < means.size(); ++b)
    {
        const double decay = rate * lengths[b];
        means[b] = static_cast<float>(
            std::max(1e-9, -std::exp(-rate * start) * std::expm1(-decay) / decay));
        start += lengths[b];
    }
    return means;
}

} // namespace

ReuseModel::ReuseModel(const CacheConfig& config, double initialStepRate)
    : m_initialStepRate(std::clamp(initialStepRate, MIN_STEP_RATE, MAX_STEP_RATE)),
      m_capacity(config.capacity),
      m_sizes(config.sizes),
      m_timeUnit(ReuseForecast::GetTimeUnit(config.capacity)),
      m_intervalLengths(ReuseForecast::ComputeIntervalLengths(m_timeUnit)),
      m_historyIndices(config.fileCount)
{
    for (size_t k = 0; k < SCALE_COUNT; ++k)
    {
        // Time constants grow geometrically from 4 requests to 4,096 capacities.
        const double rate =
            std::pow(1024.0 * m_timeUnit, -static_cast<double>(k) / (SCALE_COUNT - 1)) / 4;
        m_decayRates[k] = static_cast<float>(rate);
        m_meanDecays[k] = ComputeMeanDecays(rate, m_intervalLengths);
    }
    m_successorDecays = ComputeMeanDecays(1.0 / SUCCESSOR_WINDOW, m_intervalLengths);
    m_mixtureWeights.fill(1.F / SCALE_COUNT);
}

ReuseModel::Request&
ReuseModel::GetRequest(int64_t time)
{
    return m_requests[time % STORED_REQUEST_COUNT];
}

bool
ReuseModel::IsStored(int64_t time) const
{
    return time >= 0 && m_time - time < STORED_REQUEST_COUNT;
}

ReuseModel::PerScale
ReuseModel::GetCounts(const FileHistory& history) const
{
    const auto age = static_cast<float>(m_time - history.lastTime);
    PerScale counts{};
    for (size_t k = 0; k < SCALE_COUNT; ++k)
    {
        counts[k] = -age * m_decayRates[k];
    }
    counts = ApproximateExp(counts);
    for (size_t k = 0; k < SCALE_COUNT; ++k)
    {
        counts[k] *= history.counts[k];
    }
    return counts;
}

float
ReuseModel::RecordRequest(FileId file)
{
    ++m_time;
    if (m_historyIndices[file] == 0)
    {
        m_historyIndices[file] = static_cast<uint32_t>(m_histories.size());
        m_histories.emplace_back();
    }
    FileHistory& history = m_histories[m_historyIndices[file]];
    history.counts = GetCounts(history);
    const int64_t previousTime = std::exchange(history.lastTime, m_time);
    float successorShare = 0;
    m_repeatRatio += ((previousTime >= 0 ? 1.F : 1e-3F) - m_repeatRatio) /
                     static_cast<float>(std::min<int64_t>(m_time + 2, 64));
    if (previousTime >= 0)
    {
        history.lastGap = static_cast<float>(m_time - previousTime);
        const float successorRate = GetSuccessorRate(history);
        successorShare = successorRate / (successorRate + UpdateMixture(history.counts));
        m_successorStats[history.successorClass].requestedCount += successorShare;
        history.successorTime = -1;
    }
    m_successorRatio += (successorShare + 1e-9F - m_successorRatio) / 8;
    m_uniformRate = m_repeatRatio * m_uniformWeight / static_cast<float>(m_histories.size());
    for (size_t k = 0; k < SCALE_COUNT; ++k)
    {
        ++history.counts[k];
    }
    // The sum of all files' counts is a geometric series.
    for (size_t k = 0; k < SCALE_COUNT; ++k)
    {
        m_totalCounts[k] += 1 - m_totalCounts[k] * m_decayRates[k] * (1 - m_decayRates[k] / 2);
        m_ratesPerCount[k] = m_mixtureWeights[k] / m_totalCounts[k];
    }

    m_requests.resize(std::min(m_time + 1, STORED_REQUEST_COUNT));
    GetRequest(m_time) = {file, 0, 0};
    m_successors.clear();
    if (IsStored(previousTime))
    {
        GetRequest(m_time).previousGap = GetRequest(previousTime).nextGap =
            static_cast<uint32_t>(m_time - previousTime);
        FindSuccessors(previousTime, successorShare > 0.5);
    }
    TrainNetwork();
    return successorShare;
}

bool
ReuseModel::IsSuccessor(FileId file) const
{
    const FileHistory& history = m_histories[m_historyIndices[file]];
    return GetSuccessorRate(history) > 0 &&
           m_successorStats[history.successorClass].GetPrecision() > MIN_SUCCESSOR_PRECISION;
}

float
ReuseModel::GetSuccessorRate(const FileHistory& history) const
{
    const int64_t age = m_time - history.successorTime;
    if (history.successorTime < 0 || age >= 4 * SUCCESSOR_WINDOW)
    {
        return 0;
    }
    return m_successorStats[history.successorClass].GetPrecision() / SUCCESSOR_WINDOW *
           std::exp(-static_cast<float>(age) / SUCCESSOR_WINDOW);
}

void
ReuseModel::TrainNetwork()
{
    constexpr int64_t AVERAGING_PERIOD = 16;
    constexpr float MAX_AVERAGING_WINDOW = 500;
    if (m_time % AVERAGING_PERIOD == 0)
    {
        m_averagedNetwork.MoveTowards(
            m_network,
            AVERAGING_PERIOD /
                std::min(MAX_AVERAGING_WINDOW, AVERAGING_PERIOD + static_cast<float>(m_time) / 4));
    }
    // Steps per request: most at the start, when the network has the most to learn.
    m_trainingCredit +=
        std::clamp(32000 / static_cast<double>(m_time + 1), MIN_STEP_RATE, m_initialStepRate);
    for (; m_trainingCredit >= 1; --m_trainingCredit)
    {
        if (!m_samples.empty())
        {
            TrainOnSample(
                m_samples[m_random.UniformInteger(static_cast<uint32_t>(m_samples.size()))]);
        }
    }
}

float
ReuseModel::UpdateMixture(const PerScale& counts)
{
    // Online expectation-maximization. The floor lets an unused time scale return.
    constexpr float MIN_WEIGHT = 1e-5F;
    PerScale likelihoods{};
    for (size_t k = 0; k < SCALE_COUNT; ++k)
    {
        likelihoods[k] = (m_mixtureWeights[k] + MIN_WEIGHT) * counts[k] / m_totalCounts[k];
    }
    const float uniform = (m_uniformWeight + MIN_WEIGHT) / static_cast<float>(m_histories.size());
    const float total = std::accumulate(likelihoods.begin(), likelihoods.end(), uniform);
    const float step = std::max(0.004F, 4 / std::sqrt(static_cast<float>(m_time) + 400));
    for (size_t k = 0; k < SCALE_COUNT; ++k)
    {
        m_mixtureWeights[k] += step * (likelihoods[k] / total + 1e-9F - m_mixtureWeights[k]);
    }
    m_uniformWeight += step * (uniform / total - m_uniformWeight);
    return m_repeatRatio * total;
}

uint32_t
ReuseModel::FindStrides(int64_t previousTime)
{
    // If only one of several interleaved sequences repeats, it skips requests at a regular stride.
    constexpr int64_t STRIDE_WINDOW = 12;
    uint32_t strides = 0;
    for (int64_t time = std::max<int64_t>(0, m_time - STRIDE_WINDOW); time < m_time; ++time)
    {
        const int64_t stride = previousTime - (time - GetRequest(time).previousGap);
        strides |= stride > 0 && stride < 32 ? 1U << stride : 0;
    }
    return strides;
}

void
ReuseModel::FindSuccessors(int64_t previousTime, bool wasSuccessor)
{
    // The successors of a recent request were requested recently too.
    const int64_t gap = m_time - previousTime;
    if (std::cmp_less_equal(gap, m_capacity))
    {
        return;
    }
    // Sequences of several clients interleave, so the gaps need only match approximately.
    constexpr int64_t MATCH_TOLERANCE = 8;
    uint8_t matchCount = 0;
    for (int64_t time = std::max<int64_t>(0, m_time - MATCH_WINDOW); time < m_time; ++time)
    {
        const int64_t otherGap = GetRequest(time).previousGap;
        matchCount += otherGap > 0 && std::abs(otherGap - gap) <= MATCH_TOLERANCE ? 1 : 0;
    }
    const uint32_t strides = matchCount > 0 ? FindStrides(previousTime) : 0;
    constexpr uint32_t MAX_DEPTH = 12;
    const int64_t depth =
        std::min<int64_t>(gap - 1, matchCount > 0 ? std::min(MAX_DEPTH, m_capacity / 2 + 1) : 2);
    for (int64_t distance = 1; distance <= depth; ++distance)
    {
        const Request& request = GetRequest(previousTime + distance);
        FileHistory& history = m_histories[m_historyIndices[request.file]];
        const auto successorClass = static_cast<uint8_t>(4 * matchCount + (wasSuccessor ? 2 : 0) +
                                                         ((strides >> distance) & 1));
        SuccessorStats& stats = m_successorStats[successorClass];
        // A successor is reported again only when it is much nearer, or its last report is old.
        if (request.nextGap == 0 &&
            (history.successorTime < 0 || m_time - history.successorTime > SUCCESSOR_WINDOW ||
             3 * distance <= history.successorDistance))
        {
            history.successorTime = m_time;
            history.successorDistance = static_cast<uint8_t>(distance);
            history.successorClass = successorClass;
            constexpr float DISCOUNT = 0.998F;
            stats = {DISCOUNT * stats.foundCount + 1, DISCOUNT * stats.requestedCount + 1e-3F};
            if (stats.GetPrecision() > MIN_SUCCESSOR_PRECISION)
            {
                m_successors.push_back(request.file);
            }
        }
    }
}

ReuseModel::Sample
ReuseModel::CreateSample(FileId file) const
{
    const FileHistory& history = m_histories[m_historyIndices[file]];
    const PerScale counts = GetCounts(history);
    const auto age = static_cast<float>(m_time - history.lastTime);
    const auto successorAge = static_cast<float>(m_time - history.successorTime);
    const float successorRate = GetSuccessorRate(history);
    const float successor =
        successorRate > 0 ? m_successorStats[history.successorClass].GetPrecision() : 0;

    // During a scan few requests are repeats, which says little about a file that has repeated.
    const float repeatRatio = history.lastGap > 0 ? std::max(m_repeatRatio, 0.5F) : m_repeatRatio;
    PerInterval baseRates{};
    baseRates.fill(m_uniformRate + 1e-4F / m_timeUnit);
    for (size_t k = 0; k < SCALE_COUNT; ++k)
    {
        const float rate = repeatRatio * counts[k] * m_ratesPerCount[k];
        for (size_t b = 0; b < INTERVAL_COUNT; ++b)
        {
            baseRates[b] += rate * m_meanDecays[k][b];
        }
    }
    const float logRate = EstimateLog2(baseRates[2] * m_timeUnit);
    for (size_t b = 0; b < INTERVAL_COUNT; ++b)
    {
        baseRates[b] += successorRate * m_successorDecays[b];
    }
    const auto encodeTime = [&](float time) { return EstimateLog2((time + 1) / m_timeUnit) / 4; };
    const auto encodeCount = [&](size_t k) { return EstimateLog2(1 + counts[k]) / 3; };
    return {{1,
             logRate / 4 + 1,
             encodeTime(age),
             age == 0 ? 1.F : 0.F,
             history.lastGap > 0 ? encodeTime(history.lastGap) : 0,
             history.lastGap > 0 ? 0.F : 1.F,
             encodeCount(1),
             encodeCount(3),
             encodeCount(5),
             encodeCount(7),
             EstimateLog2(static_cast<float>(m_sizes.GetRelativeSize(file))) / 4,
             m_successorRatio,
             successor,
             successor * EstimateLog2(1 + successorAge) / 3,
             successor * static_cast<float>(history.successorDistance) / 8,
             successor * m_successorRatio},
            baseRates,
            m_time,
            history.lastTime};
}

void
ReuseModel::StoreSample(const Sample& sample)
{
    if (m_samples.size() < REPLAY_SAMPLE_COUNT)
    {
        m_samples.push_back(sample);
        return;
    }
    // Samples must stay long enough for their labels to arrive, which takes many capacities.
    // A request yields about four samples.
    const double lifetime = std::min(static_cast<double>(m_time) / 2, 32.0 * m_timeUnit + 2048);
    if (const double index =
            m_random.Uniform() * std::max<double>(4 * lifetime, REPLAY_SAMPLE_COUNT);
        index < REPLAY_SAMPLE_COUNT)
    {
        m_samples[static_cast<size_t>(index)] = sample;
    }
}

void
ReuseModel::TrainOnSample(const Sample& sample)
{
    if (!IsStored(sample.lastTime))
    {
        return;
    }
    const uint32_t nextGap = GetRequest(sample.lastTime).nextGap;
    auto timeLeft =
        static_cast<float>((nextGap > 0 ? sample.lastTime + nextGap : m_time) - sample.time);
    const HazardNetwork::Activations activations = m_network.Evaluate(sample.input);
    const PerInterval rates = CorrectRates(sample.baseRates, activations.output);
    // The derivative of a Poisson negative log-likelihood: expected minus observed requests.
    constexpr float LEARNING_RATE = 0.01F;
    constexpr float MAX_GRADIENT = 4;
    PerInterval gradient{};
    for (size_t b = 0; b < INTERVAL_COUNT && timeLeft > 0; ++b)
    {
        const bool isObserved = nextGap > 0 && timeLeft <= m_intervalLengths[b];
        gradient[b] = std::min(rates[b] * std::min(timeLeft, m_intervalLengths[b]), MAX_GRADIENT) -
                      (isObserved ? 1.F : 0.F);
        timeLeft -= m_intervalLengths[b];
    }
    m_network.ApplyGradient(sample.input, activations, gradient, LEARNING_RATE);
}

ReuseForecast
ReuseModel::Predict(FileId file)
{
    const Sample sample = CreateSample(file);
    StoreSample(sample);
    const PerInterval rates =
        CorrectRates(sample.baseRates, m_averagedNetwork.Evaluate(sample.input).output);
    return ReuseForecast::FromHazardRates(rates, m_intervalLengths);
}

} // namespace ns3::cognitive
