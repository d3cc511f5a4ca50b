// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-multicell-metrics.h"

#include "ns3/cognitive-run-results.h"
#include "ns3/cognitive-units.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace ns3::cognitive
{

MulticellMetrics::MulticellMetrics(const MulticellSetup& setup)
    : m_hasPus(setup.puCount > 0),
      m_maxSinr(DbToLinear(setup.maxSinrDb)),
      m_linkRateSums(setup.linkCount)
{
    m_details.rateHistogram.resize(MulticellDetails::RATE_BIN_COUNT);
    m_details.rateBinWidth = std::log2(1 + m_maxSinr) / MulticellDetails::RATE_BIN_COUNT;
}

void
MulticellMetrics::AddSlot(const AgentOutcome& outcome, std::span<const PrimaryReception> receptions)
{
    ++m_layoutSlotCount;
    m_linkSlotCount += m_linkRateSums.size();
    for (size_t link = 0; link < m_linkRateSums.size(); ++link)
    {
        m_linkRateSums[link] += outcome.rewards[link];
        m_powerSumW += outcome.sus[link].powerW;
        m_transmissionCount += outcome.sus[link].powerW > 0 ? 1 : 0;
    }
    const Corrections& corrections = outcome.corrections;
    m_correctionCount += corrections.channel + corrections.invalidPower + corrections.totalPower +
                         corrections.interference;
    for (const auto& [snr, inr] : receptions)
    {
        m_maxInr = std::max(m_maxInr, inr);
        m_puRateSum += std::log2(1 + std::min(ComputeSinr(snr, inr, 1.0), m_maxSinr));
        m_puIdealRateSum += std::log2(1 + std::min(snr, m_maxSinr));
    }
}

void
MulticellMetrics::FinishLayout()
{
    if (m_layoutSlotCount == 0)
    {
        return;
    }
    double sum = 0;
    double sumOfSquares = 0;
    for (double& rateSum : m_linkRateSums)
    {
        m_rateSum += rateSum;
        const double rate = Share(std::exchange(rateSum, 0), m_layoutSlotCount);
        sum += rate;
        sumOfSquares += rate * rate;
        ++m_details.rateHistogram[std::min(static_cast<size_t>(rate / m_details.rateBinWidth),
                                           MulticellDetails::RATE_BIN_COUNT - 1)];
        if (m_details.layoutRates.empty())
        {
            m_details.firstLinkRates.push_back(rate);
        }
    }
    m_details.layoutRates.push_back(Share(sum, m_linkRateSums.size()));
    m_jainIndexSum += Share(sum * m_details.layoutRates.back(), sumOfSquares);
    m_layoutSlotCount = 0;
}

void
MulticellMetrics::Evaluate(Evaluation& evaluation) const
{
    MulticellMetrics finished = *this;
    finished.FinishLayout();
    finished.EvaluateFinishedLayouts(evaluation);
}

void
MulticellMetrics::EvaluateFinishedLayouts(Evaluation& evaluation) const
{
    const double mean = Share(m_rateSum, m_linkSlotCount);
    const auto layoutCount = static_cast<double>(m_details.layoutRates.size());
    nlohmann::ordered_json& metrics = evaluation.metrics;
    metrics["spectral_efficiency"] = mean;
    if (layoutCount > 1)
    {
        const double squares =
            std::ranges::fold_left(m_details.layoutRates, 0.0, [&](double sum, double rate) {
                return sum + (rate - mean) * (rate - mean);
            });
        metrics["spectral_efficiency_standard_error"] =
            std::sqrt(squares / (layoutCount - 1) / layoutCount);
    }
    metrics["jain_index"] = Share(m_jainIndexSum, layoutCount);
    metrics["transmit_ratio"] = Share(m_transmissionCount, m_linkSlotCount);
    metrics["mean_power_w"] = Share(m_powerSumW, m_linkSlotCount);
    metrics["corrections"] = m_correctionCount;
    if (m_hasPus)
    {
        metrics["pu_rate_loss"] = Share(m_puIdealRateSum - m_puRateSum, m_puIdealRateSum);
        metrics["max_inr_db"] = LinearToDb(m_maxInr);
    }
    evaluation.details = m_details;
}

} // namespace ns3::cognitive
