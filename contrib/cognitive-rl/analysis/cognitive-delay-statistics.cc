// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-delay-statistics.h"

#include "ns3/cognitive-confidence.h"
#include "ns3/cognitive-error.h"
#include "ns3/cognitive-units.h"

#include <boost/math/special_functions/beta.hpp>
#include <boost/math/statistics/univariate_statistics.hpp>

namespace ns3::cognitive
{

namespace
{

constexpr size_t MAX_BATCHES = 64;
constexpr size_t WARM_UP_BATCHES = 2;

/// Batch means are treated as independent only above this effective sample size per batch.
constexpr double MIN_EFFECTIVE_BATCH_SIZE = 10;

} // namespace

void
DelayRecorder::Add(double delayS)
{
    if (m_batches.size() == MAX_BATCHES && m_batches.back().GetCount() == m_batchLength)
    {
        std::vector<LogHistogram> merged(MAX_BATCHES / 2);
        for (size_t i = 0; i < MAX_BATCHES; ++i)
        {
            merged[i / 2].Merge(m_batches[i]);
        }
        m_batches = std::move(merged);
        m_batchLength *= 2;
    }
    if (m_batches.empty() || m_batches.back().GetCount() == m_batchLength)
    {
        m_batches.emplace_back();
    }
    m_batches.back().Add(delayS);
}

DelayStatistics
DelayRecorder::Analyze() const
{
    DelayStatistics result;
    const size_t first = m_batchLength > 1 ? WARM_UP_BATCHES : 0;
    result.warmUpPackets = first * m_batchLength;
    for (size_t i = first; i < m_batches.size(); ++i)
    {
        result.delaysS.Merge(m_batches[i]);
    }
    const auto packets = static_cast<double>(result.delaysS.GetCount());
    if (m_batchLength == 1)
    {
        result.effectivePackets = std::min(packets, 1.0);
        result.shortRunReason = std::format("only {:g} packets were delivered", packets);
        return result;
    }
    // Pairs of batches: 15 to 31 means, each long enough to be nearly independent of the next.
    std::vector<double> means;
    for (size_t i = first; i + 1 < m_batches.size() && m_batches[i + 1].GetCount() == m_batchLength;
         i += 2)
    {
        means.push_back((m_batches[i].GetMean() + m_batches[i + 1].GetMean()) / 2);
    }
    const auto count = static_cast<double>(means.size());
    const double varianceOfMean = boost::math::statistics::sample_variance(means) * 2 *
                                  static_cast<double>(m_batchLength) / packets;
    result.marginS = ComputeCiHalfWidth95(count, varianceOfMean);
    const bool constant = *result.marginS < 1e-9 * result.delaysS.GetMean();
    result.effectivePackets =
        constant ? packets
                 : std::clamp(result.delaysS.GetVariance() / varianceOfMean, 1.0, packets);
    if (result.effectivePackets < MIN_EFFECTIVE_BATCH_SIZE * count)
    {
        result.shortRunReason =
            std::format("{} correlated delays have an effective sample size of only {}",
                        result.delaysS.GetCount(),
                        std::llround(result.effectivePackets));
    }
    return result;
}

std::optional<double>
DelayStatistics::GetQuantileS(double probability) const
{
    return effectivePackets * (1 - probability) >= 10
               ? std::optional(delaysS.GetQuantile(probability))
               : std::nullopt;
}

double
DelayStatistics::GetMissRatioUpperBound(uint64_t misses, uint64_t packets) const
{
    // Clopper-Pearson, with the counts scaled to the effective sample size: misses are correlated.
    const double scale = Share(effectivePackets, delaysS.GetCount());
    if (misses == packets || scale == 0)
    {
        return 1;
    }
    return boost::math::ibeta_inv(scale * static_cast<double>(misses) + 1,
                                  scale * static_cast<double>(packets - misses),
                                  0.95);
}

} // namespace ns3::cognitive
