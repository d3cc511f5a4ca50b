// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-multi-agent.h"
#include "ns3/cognitive-multicell-setup.h"

namespace ns3::cognitive
{

/// What `multicell`'s report and tables need of an evaluation. Rates are in bit/s/Hz.
struct MulticellDetails
{
    static constexpr size_t RATE_BIN_COUNT = 500;

    std::vector<double> layoutRates;     ///< Per layout, the mean over links and slots.
    std::vector<double> firstLinkRates;  ///< Per link of the first layout, the mean over slots.
    std::vector<uint64_t> rateHistogram; ///< Of the links' means in each layout.
    double rateBinWidth = 0;
};

/// One active PU's reception on one subband in one slot.
struct PrimaryReception
{
    double snr; ///< Linear.
    double inr; ///< Linear, from all links.
};

/// Accumulates the slots of `multicell` that follow each layout's warm-up.
class MulticellMetrics
{
  public:
    explicit MulticellMetrics(const MulticellSetup& setup);

    void AddSlot(const AgentOutcome& outcome, std::span<const PrimaryReception> receptions);

    /// Ends the current layout, if it has any slot.
    void FinishLayout();

    /// Sets the metrics and the MulticellDetails, the current layout included.
    void Evaluate(Evaluation& evaluation) const;

  private:
    void EvaluateFinishedLayouts(Evaluation& evaluation) const;

    bool m_hasPus;
    double m_maxSinr;
    std::vector<double> m_linkRateSums; ///< In the current layout.
    uint64_t m_layoutSlotCount = 0;
    MulticellDetails m_details;
    uint64_t m_linkSlotCount = 0;
    uint64_t m_transmissionCount = 0;
    uint64_t m_correctionCount = 0;
    double m_rateSum = 0;
    double m_powerSumW = 0;
    double m_jainIndexSum = 0;
    double m_maxInr = 0;
    double m_puRateSum = 0;
    double m_puIdealRateSum = 0;
};

} // namespace ns3::cognitive
