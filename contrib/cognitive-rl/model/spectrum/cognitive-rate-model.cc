// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-rate-model.h"

#include "ns3/cognitive-attribute-builder.h"
#include "ns3/cognitive-units.h"
#include "ns3/double.h"

#include <algorithm>
#include <array>
#include <boost/math/special_functions/erf.hpp>
#include <boost/math/tools/roots.hpp>

namespace ns3::cognitive
{

namespace
{

/// Bits per resource element of 3GPP TS 36.213's 4-bit CQI table: the modulation's bits times the
/// code rate.
constexpr std::array CQI_EFFICIENCIES{0.1523,
                                      0.2344,
                                      0.3770,
                                      0.6016,
                                      0.8770,
                                      1.1758,
                                      1.4766,
                                      1.9141,
                                      2.4063,
                                      2.7305,
                                      3.3223,
                                      3.9023,
                                      4.5234,
                                      5.1152,
                                      5.5547};

double
ComputeCqiErrorRate(double sinrOverThreshold)
{
    const double square = sinrOverThreshold * sinrOverThreshold;
    const double fifth = square * square * sinrOverThreshold;
    return 1 / (1 + 9 * fifth * fifth);
}

/// In bits per symbol.
double
ComputeCapacityDeviation(double sinr, double symbols)
{
    return std::sqrt((1 - 1 / ((1 + sinr) * (1 + sinr))) / symbols) / M_LN2;
}

/// The normal approximation for short blocks: C - sqrt(V / n) Q^-1(error), with V = 1 - (1 +
/// SINR)^-2.
class FiniteBlocklengthRate : public RateModel
{
  public:
    static TypeId GetTypeId()
    {
        static TypeId tid =
            MakeTypeId<FiniteBlocklengthRate, RateModel>("FiniteBlocklengthRate")
                .AddAttribute("BlockError",
                              "Target block error rate",
                              DoubleValue(1e-5),
                              MakeDoubleAccessor(&FiniteBlocklengthRate::SetBlockError,
                                                 &FiniteBlocklengthRate::GetBlockError),
                              MakeDoubleChecker<double>(1e-15, 0.5));
        return tid;
    }

    double Choose(double sinr, double symbols) const override
    {
        return std::max(0.0,
                        std::log2(1 + sinr) -
                            m_deviations * ComputeCapacityDeviation(sinr, symbols));
    }

    double ErrorRate(double efficiency, double sinr, double symbols) const override
    {
        return std::erfc((std::log2(1 + sinr) - efficiency) /
                         ComputeCapacityDeviation(sinr, symbols) / M_SQRT2) /
               2;
    }

  private:
    void SetBlockError(double probability)
    {
        m_blockError = probability;
        m_deviations = M_SQRT2 * boost::math::erfc_inv(2 * probability);
    }

    double GetBlockError() const
    {
        return m_blockError;
    }

    double m_blockError = 0;
    double m_deviations = 0;
};

/// LTE's 15 CQI levels, of up to 5.55 bits per data resource element. A level has a block error
/// rate of 10% at GapDb above Shannon's SINR, and the odds of an error fall tenfold per dB.
class CqiRate : public RateModel
{
  public:
    static TypeId GetTypeId()
    {
        static TypeId tid =
            MakeTypeId<CqiRate, RateModel>("CqiRate")
                .AddAttribute("GapDb",
                              "SINR gap to Shannon capacity, in dB, at which a CQI level has 10% "
                              "block errors",
                              DoubleValue(3),
                              MakeDoubleAccessor(&CqiRate::SetGapDb, &CqiRate::GetGapDb),
                              MakeDoubleChecker<double>(0, 30))
                .AddAttribute(
                    "DataResourceElements",
                    "Resource elements that carry data per 180 kHz and 1 ms. LTE has 168, "
                    "less 42 for the control region and reference signals",
                    UintegerValue(126),
                    MakeUintegerAccessor(&CqiRate::m_dataElements),
                    MakeUintegerChecker<uint32_t>(1, 180));
        return tid;
    }

    double Choose(double sinr, double /*symbols*/) const override
    {
        return GetScale() * SelectLevel(sinr).efficiency;
    }

    double Expect(double sinr, double /*symbols*/) const override
    {
        return GetScale() * SelectLevel(sinr).meanEfficiency;
    }

    double ErrorRate(double efficiency, double sinr, double /*symbols*/) const override
    {
        return ComputeCqiErrorRate(sinr / (m_gap * (std::exp2(efficiency / GetScale()) - 1)));
    }

    double SinrFor(double efficiency, double /*symbols*/) const override
    {
        efficiency /= GetScale();
        const size_t first =
            std::ranges::upper_bound(CQI_EFFICIENCIES, efficiency) - CQI_EFFICIENCIES.begin();
        double minSinr = efficiency > 0 ? UNLIMITED : 0;
        for (size_t level = first; level < m_thresholds.size() && m_thresholds[level] < minSinr;
             ++level)
        {
            // The margin keeps rounding in a scheduler's power from dropping a level.
            const double margin =
                std::pow(efficiency / (9 * (CQI_EFFICIENCIES[level] - efficiency)), 0.1);
            minSinr = std::min(minSinr, m_thresholds[level] * std::max(1 + 1e-9, margin));
        }
        return minSinr;
    }

  private:
    /// In bits per data resource element.
    struct Level
    {
        double efficiency = 0;
        double meanEfficiency = 0;
    };

    Level SelectLevel(double sinr) const
    {
        // Faster than a binary search, whose branches are unpredictable.
        const size_t reached = std::ranges::count_if(m_thresholds, [&](double threshold) {
            return threshold <= sinr;
        });
        if (reached == 0)
        {
            return {};
        }
        const auto evaluate = [&](size_t level) {
            return Level{CQI_EFFICIENCIES[level],
                         CQI_EFFICIENCIES[level] *
                             (1 - ComputeCqiErrorRate(sinr / m_thresholds[level]))};
        };
        // Just above a high level's threshold, the level below still delivers more.
        const Level highest = evaluate(reached - 1);
        if (reached == 1 || highest.meanEfficiency >= CQI_EFFICIENCIES[reached - 2])
        {
            return highest;
        }
        return std::ranges::max(highest, evaluate(reached - 2), {}, &Level::meanEfficiency);
    }

    /// bit/s/Hz per bit of a data resource element.
    double GetScale() const
    {
        return m_dataElements / (180e3 * 1e-3);
    }

    void SetGapDb(double gapDb)
    {
        m_gapDb = gapDb;
        m_gap = DbToLinear(gapDb);
        std::ranges::transform(CQI_EFFICIENCIES, m_thresholds.begin(), [&](double efficiency) {
            return m_gap * (std::exp2(efficiency) - 1);
        });
    }

    double GetGapDb() const
    {
        return m_gapDb;
    }

    double m_gapDb = 0;
    double m_gap = 1;
    uint32_t m_dataElements = 0;
    std::array<double, CQI_EFFICIENCIES.size()> m_thresholds{};
};

NS_OBJECT_ENSURE_REGISTERED(FiniteBlocklengthRate);
NS_OBJECT_ENSURE_REGISTERED(CqiRate);

} // namespace

TypeId
RateModel::GetTypeId()
{
    static TypeId tid = MakeTypeId<RateModel, Object>("RateModel");
    return tid;
}

double
RateModel::Expect(double sinr, double symbols) const
{
    const double efficiency = Choose(sinr, symbols);
    return efficiency > 0 ? efficiency * (1 - ErrorRate(efficiency, sinr, symbols)) : 0;
}

double
RateModel::SinrFor(double efficiency, double symbols) const
{
    constexpr double MIN_DB = -100;
    constexpr double MAX_DB = 200;
    const auto excess = [&](double db) { return Expect(DbToLinear(db), symbols) - efficiency; };
    if (excess(MIN_DB) >= 0 || excess(MAX_DB) < 0)
    {
        return excess(MIN_DB) >= 0 ? 0 : UNLIMITED;
    }
    uintmax_t steps = 100;
    return DbToLinear(boost::math::tools::toms748_solve(
                          excess,
                          MIN_DB,
                          MAX_DB,
                          [](double low, double high) { return high - low < 1e-8; },
                          steps)
                          .second);
}

Ptr<RateModel>
CreateRateModel(const std::string& name)
{
    TypeId type = name == "cqi" ? CqiRate::GetTypeId() : FiniteBlocklengthRate::GetTypeId();
    if (name == "shannon")
    {
        return nullptr;
    }
    if (name != "cqi" && name != "finite-blocklength" && !TypeId::LookupByNameFailSafe(name, &type))
    {
        throw Error("--rateModel={}: expected shannon, finite-blocklength, cqi or a TypeId", name);
    }
    return CreateSubclass<RateModel>(type);
}

} // namespace ns3::cognitive
