// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-subband-features.h"

#include "ns3/cognitive-fast-log.h"

#include <algorithm>
#include <array>
#include <utility>

namespace ns3::cognitive
{

namespace
{

/// Indices into one subband's features. Stored policies depend on their order and meaning.
///
/// A peer is a link of the same cell: the incumbent if it was on this subband, and otherwise a
/// contender. A victim is a link of another cell. A potential is the SINR at full power without the
/// own cell's interference, predicted from the previous slot. An incentive is the rate at the
/// potential less the previous slot's rate. Peers compute the same incentives from each other's
/// reports, which lets them agree on who takes a free subband.
enum LinkFeature : uint8_t
{
    // These are ratios first, and then log2(1 + ratio).
    OWN_SNR,
    OWN_LAST_SNR,
    OWN_MEAN_SNR,
    OWN_INTERFERENCE,
    OWN_LAST_INTERFERENCE,
    OWN_SINR,
    OWN_SINR_WITHOUT_PEERS,
    OWN_POTENTIAL,
    OWN_MEAN_POTENTIAL,
    OWN_LAST_POWER,
    OWN_POWER_LIMIT,
    INCUMBENT_POWER,
    INCUMBENT_POTENTIAL,
    INCUMBENT_MEAN_POTENTIAL,
    CONTENDER1_POTENTIAL,
    CONTENDER1_MEAN_POTENTIAL,
    CONTENDER2_POTENTIAL,
    CONTENDER2_MEAN_POTENTIAL,
    VICTIM1_INR,
    VICTIM1_SINR,
    VICTIM1_POWER,
    VICTIM1_INCOMING_INR,
    VICTIM2_INR,
    VICTIM2_SINR,
    VICTIM2_POWER,
    VICTIM2_INCOMING_INR,
    IDLE_VICTIM_INR,
    IDLE_VICTIM_POTENTIAL,
    HARM_0_DB, ///< The victims' predicted loss of rate, at four powers.
    HARM_10_DB,
    HARM_20_DB,
    HARM_30_DB,
    BENEFIT_0_DB, ///< The link's own rate at the same powers; later, less the harm.
    BENEFIT_10_DB,
    BENEFIT_20_DB,
    BENEFIT_30_DB,
    // These are rates, or flags.
    OWN_RATE_HERE,
    OWN_RATE_ELSEWHERE,
    WAS_HERE,
    WAS_SILENT,
    HAS_INCUMBENT,
    INCUMBENT_RATE,
    CONTENDER1_RATE,
    CONTENDER2_RATE,
    IDLE_VICTIM_INCENTIVE,
    OWN_INCENTIVE,
    CONTENDER1_INCENTIVE,
    CONTENDER2_INCENTIVE,
    INCENTIVE_MARGIN, ///< OWN_INCENTIVE less CONTENDER1_INCENTIVE.
    OWN_PREFERENCE,   ///< OWN_INCENTIVE less the highest among all subbands.
    CONTENDER1_PREFERENCE,
    CONTENDER2_PREFERENCE,
    SLOWER_PEER_COUNT,  ///< Incumbents of any subband whose rate was below this link's.
    FREE_SUBBAND_RATIO, ///< The fraction of subbands without an incumbent.
    BEST_BENEFIT,
    BENEFIT_OVER_OTHERS,  ///< BEST_BENEFIT less the highest among the other subbands.
    BENEFIT_OVER_CURRENT, ///< BEST_BENEFIT less that of the subband on which the link transmitted.
    SUBBAND_LINK_FEATURE_COUNT,
};

/// Typical values, which are subtracted so that the inputs are near 0.
constexpr auto LINK_FEATURE_CENTERS = [] {
    std::array<float, SUBBAND_LINK_FEATURE_COUNT> centers{};
    std::fill(&centers[OWN_SNR], &centers[OWN_SINR], 12.0F);
    std::fill(&centers[OWN_SINR], &centers[HARM_0_DB], 4.0F);
    centers[OWN_POWER_LIMIT] = 16.6F;
    return centers;
}();

/// What one link's reports on all subbands tell about its peers.
struct PeerSummary
{
    /// Peers have consecutive indices, so only cells with more links than this share entries.
    static constexpr uint32_t TABLE_SIZE = 32;

    std::array<float, TABLE_SIZE> maxIncentives{}; ///< By link index modulo TABLE_SIZE; at least 0.
    float slowerCount = 0;
};

/// Computes the features of one subband that do not depend on the other subbands.
class SubbandFeatureBuilder
{
  public:
    SubbandFeatureBuilder(float* features, PeerSummary& peers)
        : m_features(features),
          m_peers(peers)
    {
    }

    void Build(const LinkRow& row, uint32_t subband)
    {
        std::fill_n(m_features, SUBBAND_LINK_FEATURE_COUNT, 0);
        m_own = row.GetSubband(subband);
        const LinkRow::Summary summary = row.GetSummary();
        m_ownPower = summary.lastSubband == static_cast<float>(subband) ? summary.lastPower : 0;
        m_ownRate = summary.lastRate;
        m_features[CONTENDER1_INCENTIVE] = m_features[CONTENDER2_INCENTIVE] = MIN_INCENTIVE;
        CollectReports(row, subband);
        for (const LinkRow::Report& report : std::span(m_reports).first(m_reportCount))
        {
            if (report.isSameCell != 0)
            {
                AddPeer(report);
            }
            else if (report.power > 0)
            {
                AddVictim(report);
            }
            else
            {
                AddIdleVictim(report);
            }
        }
        AddOwnMeasurements(summary);
        for (size_t index = 0; index < OWN_RATE_HERE; ++index)
        {
            m_features[index] = ApproximateLog2(1 + m_features[index]);
        }
        for (size_t index = 0; index < PROBE_POWERS.size(); ++index)
        {
            float& benefit = m_features[BENEFIT_0_DB + index];
            benefit -= m_features[HARM_0_DB + index];
            m_features[BEST_BENEFIT] = std::max(m_features[BEST_BENEFIT], benefit);
        }
    }

    /// The value of a set flag, which is on the scale of the rates.
    static constexpr float FLAG = 5;

  private:
    static constexpr std::array<float, 4> PROBE_POWERS{1, 1e-1F, 1e-2F, 1e-3F};
    /// The default cap. Features keep it and PredictSnr's weights under any settings.
    static constexpr float MAX_SINR = 1000;
    static constexpr float MIN_INCENTIVE = -5;
    /// Powers are multiplied by this before the logarithm, which then resolves the lowest level.
    static constexpr float POWER_SCALE = 1e5F;

    /// The conditional mean of the next SNR, at the default fading correlation r: r^2 is 0.41.
    static float PredictSnr(float lastSnr, float meanSnr)
    {
        return 0.4F * lastSnr + 0.6F * meanSnr;
    }

    static float ComputeIncentive(float potential, float lastRate)
    {
        return ApproximateLog2(1 + std::min(potential, MAX_SINR)) - lastRate;
    }

    /// Merges both lists without duplicates, and sums the peers' powers.
    void CollectReports(const LinkRow& row, uint32_t subband)
    {
        const auto append = [&](const LinkRow::Report& report) {
            m_peerPower += report.isSameCell * report.power;
            m_reports[m_reportCount++] = report;
        };
        const uint32_t neighborCount = row.GetNeighborCount();
        for (uint32_t rank = 0; rank < neighborCount && row.GetInterferer(subband, rank).link >= 0;
             ++rank)
        {
            append(row.GetInterferer(subband, rank));
        }
        const auto interferers = std::span(m_reports).first(m_reportCount);
        for (uint32_t rank = 0; rank < neighborCount; ++rank)
        {
            const LinkRow::Report report = row.GetVictim(subband, rank);
            if (report.link >= 0 &&
                (report.power == 0 ||
                 !std::ranges::contains(interferers, report.link, &LinkRow::Report::link)))
            {
                append(report);
            }
        }
    }

    /// @return The sender's interference and noise, without this link's cell.
    float RemoveOwnCell(const LinkRow::Report& report) const
    {
        const float cellPower = m_ownPower + m_peerPower - report.isSameCell * report.power;
        return std::max(1.0F, report.interference - cellPower * report.crossSnr);
    }

    void AddPeer(const LinkRow::Report& report)
    {
        const float scale = m_own.powerLimit / RemoveOwnCell(report);
        const float potential = scale * PredictSnr(report.snr, report.meanSnr);
        const auto store = [&](size_t first, size_t rateIndex) {
            m_features[first] = potential;
            m_features[first + 1] = scale * report.meanSnr;
            m_features[rateIndex] = report.rate;
        };
        if (report.power > 0)
        {
            m_peers.slowerCount += report.rate < m_ownRate ? 1 : 0;
            if (report.rate >= m_features[INCUMBENT_RATE])
            {
                store(INCUMBENT_POTENTIAL, INCUMBENT_RATE);
            }
            return;
        }
        const float incentive = ComputeIncentive(potential, report.rate);
        const uint32_t entry = static_cast<uint32_t>(report.link) % PeerSummary::TABLE_SIZE;
        m_peers.maxIncentives[entry] = std::max(m_peers.maxIncentives[entry], incentive);
        // A preference holds the contender's entry in PeerSummary until all subbands are built.
        if (incentive > m_features[CONTENDER1_INCENTIVE])
        {
            std::copy_n(m_features + CONTENDER1_POTENTIAL, 2, m_features + CONTENDER2_POTENTIAL);
            m_features[CONTENDER2_RATE] = m_features[CONTENDER1_RATE];
            m_features[CONTENDER2_INCENTIVE] =
                std::exchange(m_features[CONTENDER1_INCENTIVE], incentive);
            m_features[CONTENDER2_PREFERENCE] =
                std::exchange(m_features[CONTENDER1_PREFERENCE], static_cast<float>(entry));
            store(CONTENDER1_POTENTIAL, CONTENDER1_RATE);
        }
        else if (incentive > m_features[CONTENDER2_INCENTIVE])
        {
            m_features[CONTENDER2_INCENTIVE] = incentive;
            m_features[CONTENDER2_PREFERENCE] = static_cast<float>(entry);
            store(CONTENDER2_POTENTIAL, CONTENDER2_RATE);
        }
    }

    void AddVictim(const LinkRow::Report& report)
    {
        const float scale = 1 / RemoveOwnCell(report);
        const float sinr = scale * report.power * PredictSnr(report.snr, report.meanSnr);
        const float inr =
            scale * m_own.powerLimit * PredictSnr(report.crossSnr, report.meanCrossSnr);
        std::array<float, PROBE_POWERS.size()> ratios;
        for (size_t index = 0; index < ratios.size(); ++index)
        {
            ratios[index] = (1 + std::min(sinr, MAX_SINR)) /
                            (1 + std::min(sinr / (1 + inr * PROBE_POWERS[index]), MAX_SINR));
            m_harmRatios[index] = std::min(m_harmRatios[index] * ratios[index], 1e12F);
        }
        const std::array values{inr,
                                sinr,
                                POWER_SCALE * report.power,
                                report.power * report.incomingSnr};
        const float harm = ratios[0] * ratios[1];
        if (harm > m_victimHarms[0])
        {
            std::copy_n(m_features + VICTIM1_INR, values.size(), m_features + VICTIM2_INR);
            std::ranges::copy(values, m_features + VICTIM1_INR);
            m_victimHarms = {harm, m_victimHarms[0]};
        }
        else if (harm > m_victimHarms[1])
        {
            std::ranges::copy(values, m_features + VICTIM2_INR);
            m_victimHarms[1] = harm;
        }
    }

    void AddIdleVictim(const LinkRow::Report& report)
    {
        const float scale = 1 / RemoveOwnCell(report);
        const float inr =
            scale * m_own.powerLimit * PredictSnr(report.crossSnr, report.meanCrossSnr);
        if (inr > m_features[IDLE_VICTIM_INR])
        {
            m_features[IDLE_VICTIM_INR] = inr;
            m_features[IDLE_VICTIM_POTENTIAL] = scale * PredictSnr(report.snr, report.meanSnr);
            m_features[IDLE_VICTIM_INCENTIVE] =
                ComputeIncentive(m_features[IDLE_VICTIM_POTENTIAL], report.rate);
        }
    }

    void AddOwnMeasurements(const LinkRow::Summary& summary)
    {
        const float limit = m_own.powerLimit;
        const float sinr = limit * m_own.snr / m_own.interference;
        const float lastScale =
            limit / std::max(1.0F, m_own.lastInterference - m_peerPower * m_own.lastSnr);
        m_features[OWN_SNR] = limit * m_own.snr;
        m_features[OWN_LAST_SNR] = limit * m_own.lastSnr;
        m_features[OWN_MEAN_SNR] = limit * summary.meanSnr;
        m_features[OWN_INTERFERENCE] = m_own.interference;
        m_features[OWN_LAST_INTERFERENCE] = m_own.lastInterference;
        m_features[OWN_SINR] = sinr;
        m_features[OWN_SINR_WITHOUT_PEERS] =
            limit * m_own.snr / std::max(1.0F, m_own.interference - m_peerPower * m_own.snr);
        m_features[OWN_POTENTIAL] = lastScale * PredictSnr(m_own.lastSnr, summary.meanSnr);
        m_features[OWN_MEAN_POTENTIAL] = lastScale * summary.meanSnr;
        m_features[OWN_LAST_POWER] = POWER_SCALE * m_ownPower;
        m_features[OWN_POWER_LIMIT] = POWER_SCALE * limit;
        m_features[INCUMBENT_POWER] = POWER_SCALE * m_peerPower;
        for (size_t index = 0; index < PROBE_POWERS.size(); ++index)
        {
            m_features[HARM_0_DB + index] = m_harmRatios[index] - 1;
            m_features[BENEFIT_0_DB + index] = std::min(sinr * PROBE_POWERS[index], MAX_SINR);
        }
        m_features[m_ownPower > 0 ? OWN_RATE_HERE : OWN_RATE_ELSEWHERE] = summary.lastRate;
        m_features[OWN_INCENTIVE] = ComputeIncentive(m_features[OWN_POTENTIAL], summary.lastRate);
        m_features[INCENTIVE_MARGIN] =
            std::clamp(2 * (m_features[OWN_INCENTIVE] - m_features[CONTENDER1_INCENTIVE]),
                       -FLAG,
                       FLAG);
        m_features[WAS_HERE] = m_ownPower > 0 ? FLAG : 0;
        m_features[WAS_SILENT] = summary.lastPower > 0 ? 0 : FLAG;
        m_features[HAS_INCUMBENT] = m_peerPower > 0 ? FLAG : 0;
    }

    float* m_features;
    PeerSummary& m_peers;
    float m_ownRate = 0;
    LinkRow::Subband m_own{};
    float m_ownPower = 0;
    float m_peerPower = 0;
    std::span<LinkRow::Report> m_reports = GetReportBuffer();
    size_t m_reportCount = 0;
    std::array<float, PROBE_POWERS.size()> m_harmRatios{1, 1, 1, 1};
    std::array<float, 2> m_victimHarms{};

    static std::span<LinkRow::Report> GetReportBuffer()
    {
        thread_local std::array<LinkRow::Report, size_t{2} * LinkRow::MAX_NEIGHBOR_COUNT> buffer;
        return buffer;
    }
};

} // namespace

const std::vector<std::string>&
GetLinkFeatureNames()
{
    static const std::vector<std::string> names{"own_snr",
                                                "own_last_snr",
                                                "own_mean_snr",
                                                "own_interference",
                                                "own_last_interference",
                                                "own_sinr",
                                                "own_sinr_without_peers",
                                                "own_potential",
                                                "own_mean_potential",
                                                "own_last_power",
                                                "own_power_limit",
                                                "incumbent_power",
                                                "incumbent_potential",
                                                "incumbent_mean_potential",
                                                "contender1_potential",
                                                "contender1_mean_potential",
                                                "contender2_potential",
                                                "contender2_mean_potential",
                                                "victim1_inr",
                                                "victim1_sinr",
                                                "victim1_power",
                                                "victim1_incoming_inr",
                                                "victim2_inr",
                                                "victim2_sinr",
                                                "victim2_power",
                                                "victim2_incoming_inr",
                                                "idle_victim_inr",
                                                "idle_victim_potential",
                                                "harm_0_db",
                                                "harm_10_db",
                                                "harm_20_db",
                                                "harm_30_db",
                                                "benefit_0_db",
                                                "benefit_10_db",
                                                "benefit_20_db",
                                                "benefit_30_db",
                                                "own_rate_here",
                                                "own_rate_elsewhere",
                                                "was_here",
                                                "was_silent",
                                                "has_incumbent",
                                                "incumbent_rate",
                                                "contender1_rate",
                                                "contender2_rate",
                                                "idle_victim_incentive",
                                                "own_incentive",
                                                "contender1_incentive",
                                                "contender2_incentive",
                                                "incentive_margin",
                                                "own_preference",
                                                "contender1_preference",
                                                "contender2_preference",
                                                "slower_peer_count",
                                                "free_subband_ratio",
                                                "best_benefit",
                                                "benefit_over_others",
                                                "benefit_over_current"};
    return names;
}

void
ExtractSubbandFeatures(const LinkRow& row, std::span<float> features)
{
    const auto subbandCount = static_cast<uint32_t>(features.size() / SUBBAND_LINK_FEATURE_COUNT);
    std::array<float, 2> bestBenefits{}; // The highest and the second highest.
    float currentBenefit = 0;
    float maxIncentive = 0;
    float incumbentFlagSum = 0;
    PeerSummary peers;
    for (uint32_t subband = 0; subband < subbandCount; ++subband)
    {
        float* values = &features[size_t{subband} * SUBBAND_LINK_FEATURE_COUNT];
        SubbandFeatureBuilder(values, peers).Build(row, subband);
        const float benefit = values[BEST_BENEFIT];
        bestBenefits = {std::max(bestBenefits[0], benefit),
                        std::clamp(benefit, bestBenefits[1], bestBenefits[0])};
        maxIncentive = std::max(maxIncentive, values[OWN_INCENTIVE]);
        incumbentFlagSum += values[HAS_INCUMBENT];
        currentBenefit = values[WAS_HERE] > 0 ? benefit : currentBenefit;
    }
    for (uint32_t subband = 0; subband < subbandCount; ++subband)
    {
        float* values = &features[size_t{subband} * SUBBAND_LINK_FEATURE_COUNT];
        const float benefit = values[BEST_BENEFIT];
        values[BENEFIT_OVER_OTHERS] = benefit - bestBenefits[benefit == bestBenefits[0] ? 1 : 0];
        values[BENEFIT_OVER_CURRENT] = benefit - currentBenefit;
        values[OWN_PREFERENCE] = values[OWN_INCENTIVE] - maxIncentive;
        for (size_t rank = 0; rank < 2; ++rank)
        {
            float& preference = values[CONTENDER1_PREFERENCE + rank];
            preference = values[CONTENDER1_INCENTIVE + rank] -
                         peers.maxIncentives[static_cast<size_t>(preference)];
        }
        values[SLOWER_PEER_COUNT] = std::min(peers.slowerCount, SubbandFeatureBuilder::FLAG);
        values[FREE_SUBBAND_RATIO] =
            SubbandFeatureBuilder::FLAG - incumbentFlagSum / static_cast<float>(subbandCount);
        for (size_t index = 0; index < SUBBAND_LINK_FEATURE_COUNT; ++index)
        {
            values[index] = 0.2F * (values[index] - LINK_FEATURE_CENTERS[index]);
        }
    }
}

} // namespace ns3::cognitive
