// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-queue-case.h"

#include "ns3/cognitive-medium.h"
#include "ns3/cognitive-traffic-source.h"

#include <boost/math/distributions/normal.hpp>
#include <boost/math/special_functions/expint.hpp>
#include <numbers>

namespace ns3::cognitive
{

namespace
{

/// E ln(1 + aX) for an exponential X of mean 1.
double
ComputeErgodicNats(double a)
{
    return std::exp(1 / a) * boost::math::expint(1, 1 / a);
}

} // namespace

double
QueueCase::GetSizeCdf(double bytes) const
{
    if (bytes < HEADER_BYTES || bytes >= MAX_PACKET_BYTES)
    {
        return bytes < HEADER_BYTES ? 0 : 1;
    }
    const double unrounded = std::floor(bytes) + 0.5;
    if (sizes == SizeDistribution::FIXED)
    {
        return packetBytes < unrounded ? 1 : 0;
    }
    return sizes == SizeDistribution::EXPONENTIAL
               ? -std::expm1(-unrounded / packetBytes)
               : cdf(boost::math::normal(packetBytes, SIZE_CV * packetBytes), unrounded);
}

double
QueueCase::GetBandwidthHz() const
{
    const double idleNats = fading ? ComputeErgodicNats(IDLE_SINR) : std::log1p(IDLE_SINR);
    // With both links fading: E ln(1 + aX + bY) - E ln(1 + bY).
    const double busyNats =
        fading ? (IDLE_SINR * ComputeErgodicNats(IDLE_SINR) - PU_INR * ComputeErgodicNats(PU_INR)) /
                         (IDLE_SINR - PU_INR) -
                     ComputeErgodicNats(PU_INR)
               : std::log1p(IDLE_SINR / (1 + PU_INR));
    return rateBps * std::numbers::ln2 / (primary ? (idleNats + busyNats) / 2 : idleNats);
}

QueuePrediction::QueuePrediction(const QueueCase& link)
    : mm1{}
{
    double meanBytes = 0;
    double meanSquare = 0;
    double bytes = 0;
    double ccdf = 1;
    while (ccdf > 1e-16)
    {
        meanBytes += ccdf;
        meanSquare += (2 * bytes + 1) * ccdf;
        ccdf = 1 - link.GetSizeCdf(++bytes);
    }
    const double serviceS = 8 * meanBytes / link.rateBps;
    mm1 = {link.load / serviceS, serviceS};
    // The division must not round a load of exactly 1 to a stable one.
    while (mm1.GetLoad() < link.load)
    {
        mm1.arrivalsPerS = std::nextafter(mm1.arrivalsPerS, UNLIMITED);
    }
    mg1S = Mg1MeanDelayS(mm1.arrivalsPerS, serviceS, meanSquare / (meanBytes * meanBytes) - 1);
    if (link.buffer != QueueCase::UNBOUNDED_BUFFER)
    {
        mm1k = {mm1.arrivalsPerS, serviceS, link.buffer};
    }
    if (link.primary && link.load < 1)
    {
        // OnOffLink has no fading, so use the unfaded rates that have the same mean.
        QueueCase unfaded = link;
        unfaded.fading = false;
        const Band band{1, unfaded.GetBandwidthHz()};
        onOffS = OnOffLink{mm1.arrivalsPerS,
                           [&](double bits) { return link.GetSizeCdf(bits / 8); },
                           8 * meanBytes,
                           band.RateBps(QueueCase::IDLE_SINR),
                           band.RateBps(QueueCase::IDLE_SINR / (1 + QueueCase::PU_INR)),
                           QueueCase::SLOT_S,
                           QueueCase::PU_TRANSITION_PROBABILITY,
                           QueueCase::PU_TRANSITION_PROBABILITY,
                           link.aligned}
                     .GetMeanDelayS();
    }
}

bool
QueueResult::IsStable() const
{
    return link.buffer != QueueCase::UNBOUNDED_BUFFER ||
           (link.load < 1 && measured.FitMm1().GetLoad() < 1);
}

std::optional<double>
QueueResult::GetMeanDelayS() const
{
    return IsStable() && measured.delays.delaysS.GetCount() > 0
               ? std::optional(measured.delays.delaysS.GetMean())
               : std::nullopt;
}

} // namespace ns3::cognitive
