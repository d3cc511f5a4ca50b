// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-queue-theory.h"

#include <cmath>

namespace ns3::cognitive
{

namespace
{

/// @return The blocking probability and the mean number of packets in the system.
std::pair<double, double>
ComputeMm1kOccupancy(const Mm1k& queue)
{
    // Summing from the most probable state avoids overflow, and cancellation near a load of 1.
    const double load = queue.arrivalsPerS * queue.serviceS;
    const double ratio = load > 1 ? 1 / load : load;
    double weight = 1;
    double total = 1;
    double steps = 0;
    for (uint32_t step = 1; step <= queue.capacity && weight > 0; ++step)
    {
        weight *= ratio;
        total += weight;
        steps += step * weight;
    }
    return load > 1 ? std::pair(1 / total, queue.capacity - steps / total)
                    : std::pair(weight / total, steps / total);
}

} // namespace

std::optional<double>
Mm1::GetMeanDelayS() const
{
    return Mg1MeanDelayS(arrivalsPerS, serviceS, 1);
}

std::optional<double>
Mm1::GetDelayCcdf(double delayS) const
{
    return GetMeanDelayS().transform([=](double meanS) { return std::exp(-delayS / meanS); });
}

std::optional<double>
Mm1::GetDelayQuantileS(double probability) const
{
    return GetMeanDelayS().transform(
        [=](double meanS) { return -std::log1p(-probability) * meanS; });
}

double
Mm1k::GetBlockingProbability() const
{
    return ComputeMm1kOccupancy(*this).first;
}

double
Mm1k::GetMeanDelayS() const
{
    const auto [blocking, packets] = ComputeMm1kOccupancy(*this);
    return packets / (arrivalsPerS * (1 - blocking));
}

std::optional<double>
Mg1MeanDelayS(double arrivalsPerS, double serviceS, double serviceScv)
{
    const double load = arrivalsPerS * serviceS;
    if (std::isnan(load) || load >= 1)
    {
        return std::nullopt;
    }
    return serviceS * (1 + load * (1 + serviceScv) / (2 * (1 - load)));
}

} // namespace ns3::cognitive
