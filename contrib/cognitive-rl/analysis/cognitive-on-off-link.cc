// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-on-off-link.h"

#include "ns3/cognitive-error.h"

#include <boost/math/distributions/poisson.hpp>
#include <boost/qvm/mat.hpp>
#include <boost/qvm/mat_operations.hpp>
#include <boost/qvm/vec.hpp>
#include <boost/qvm/vec_mat_operations.hpp>
#include <boost/qvm/vec_operations.hpp>
#include <vector>

namespace ns3::cognitive
{

namespace
{

namespace qvm = boost::qvm;

/// Transition probabilities between the PU's states (0 idle, 1 busy).
using PhaseMatrix = qvm::mat<double, 2, 2>;
using PhaseVector = qvm::vec<double, 2>;

constexpr PhaseMatrix ZERO_MATRIX{{{0, 0}, {0, 0}}};
constexpr PhaseMatrix IDENTITY_MATRIX{{{1, 0}, {0, 1}}};
constexpr PhaseVector ONES_VECTOR{{1, 1}};
constexpr double TRUNCATION_PROBABILITY = 1e-11;

struct TimeGrid
{
    double lengthS;
    PhaseMatrix step;
    double roundingBits; ///< Added to the work done, to round a service to the nearest tick.
};

TimeGrid
CreateTimeGrid(const OnOffLink& link)
{
    constexpr double TICKS_PER_PACKET = 100;
    const double meanRateBps = (link.turnOff * link.idleRateBps + link.turnOn * link.busyRateBps) /
                               (link.turnOn + link.turnOff);
    const double lengthS =
        link.aligned ? link.slotS
                     : std::min(link.slotS, link.meanBits / meanRateBps / TICKS_PER_PACKET);
    const double on = link.turnOn * lengthS / link.slotS;
    const double off = link.turnOff * lengthS / link.slotS;
    return {lengthS,
            {{{1 - on, on}, {off, 1 - off}}},
            link.aligned ? 1e-6 : meanRateBps * lengthS / 2};
}

/// Element n: the probability that a service lasts n ticks, by the PU's state at its first tick
/// and at the next service's.
std::vector<PhaseMatrix>
ComputeServicePmf(const OnOffLink& link, const TimeGrid& grid)
{
    constexpr size_t MAX_TICKS = 20000;
    std::vector<PhaseMatrix> servicePmf{ZERO_MATRIX};
    // Indexed by the number of busy ticks so far: the probability of the PU's paths, and the
    // probability that a packet is still unfinished on them.
    std::vector<PhaseMatrix> paths{IDENTITY_MATRIX};
    std::vector<double> unfinished{1};
    for (double remaining = 1; remaining > TRUNCATION_PROBABILITY;)
    {
        const size_t elapsed = servicePmf.size();
        if (elapsed > MAX_TICKS)
        {
            throw Error("OnOffLink: the service time exceeds the limit of {} ticks", MAX_TICKS);
        }
        std::vector<PhaseMatrix> nextPaths(elapsed + 1, ZERO_MATRIX);
        std::vector<double> nextUnfinished;
        for (size_t busy = 0; busy <= elapsed; ++busy)
        {
            nextUnfinished.push_back(
                1 - link.sizeCdf(grid.roundingBits +
                                 grid.lengthS *
                                     (static_cast<double>(elapsed - busy) * link.idleRateBps +
                                      static_cast<double>(busy) * link.busyRateBps)));
        }
        PhaseMatrix completion = ZERO_MATRIX;
        remaining = 0;
        for (size_t busy = 0; busy < elapsed; ++busy)
        {
            for (const size_t state : {0, 1})
            {
                PhaseMatrix selector = ZERO_MATRIX;
                selector.a[state][state] = 1;
                const PhaseMatrix path = paths[busy] * selector * grid.step;
                nextPaths[busy + state] += path;
                completion += path * (unfinished[busy] - nextUnfinished[busy + state]);
                remaining += dot(ONES_VECTOR, path * ONES_VECTOR) * nextUnfinished[busy + state];
            }
        }
        servicePmf.push_back(completion);
        paths = std::move(nextPaths);
        unfinished = std::move(nextUnfinished);
    }
    return servicePmf;
}

/// A_k: the probability of k arrivals during a service.
std::vector<PhaseMatrix>
ComputeArrivalMatrices(const std::vector<PhaseMatrix>& servicePmf, double perTick)
{
    std::vector<PhaseMatrix> arrivals;
    for (size_t n = 1; n < servicePmf.size(); ++n)
    {
        const boost::math::poisson count(perTick * static_cast<double>(n));
        for (size_t k = 0;
             static_cast<double>(k) < 12 + 2 * mean(count) + 6 * std::sqrt(mean(count));
             ++k)
        {
            arrivals.resize(std::max(arrivals.size(), k + 1), ZERO_MATRIX);
            arrivals[k] += servicePmf[n] * pdf(count, k);
        }
    }
    return arrivals;
}

/// B_k: the probability that a departure which empties the queue is followed by one that leaves k
/// packets.
std::vector<PhaseMatrix>
ComputeBoundaryMatrices(const std::vector<PhaseMatrix>& arrivals,
                        const TimeGrid& grid,
                        double perTick)
{
    const boost::math::poisson count(perTick);
    const PhaseMatrix emptyTicks = inverse(IDENTITY_MATRIX - grid.step * pdf(count, 0));
    std::vector<PhaseMatrix> boundary;
    for (size_t first = 1; first < 20; ++first)
    {
        for (size_t k = 0; k < arrivals.size(); ++k)
        {
            boundary.resize(std::max(boundary.size(), first + k), ZERO_MATRIX);
            boundary[first - 1 + k] += emptyTicks * grid.step * pdf(count, first) * arrivals[k];
        }
    }
    return boundary;
}

PhaseVector
ComputeStationaryVector(const PhaseMatrix& chain)
{
    return PhaseVector{{chain.a[1][0], chain.a[0][1]}} / (chain.a[1][0] + chain.a[0][1]);
}

/// Element k: the sum over j >= k of terms[j] * G^(j - k).
std::vector<PhaseMatrix>
ComputeTailSums(std::vector<PhaseMatrix> terms, const PhaseMatrix& gMatrix)
{
    for (size_t k = terms.size() - 1; k-- > 0;)
    {
        terms[k] += terms[k + 1] * gMatrix;
    }
    return terms;
}

/// G: the PU's transition matrix over the first passage to a backlog lower by one.
PhaseMatrix
SolveGMatrix(const std::vector<PhaseMatrix>& arrivals)
{
    PhaseMatrix gMatrix = IDENTITY_MATRIX;
    for (int iteration = 0; iteration < 100000; ++iteration)
    {
        const PhaseMatrix next = ComputeTailSums(arrivals, gMatrix)[0];
        const PhaseMatrix change = next - gMatrix;
        gMatrix = next;
        if (std::abs(change.a[0][1]) + std::abs(change.a[1][0]) < 1e-13)
        {
            break;
        }
    }
    return gMatrix;
}

/// The mean backlog that a departure leaves, from Ramaswami's recursion summed in closed form.
double
ComputeMeanBacklog(const std::vector<PhaseMatrix>& arrivals,
                   const std::vector<PhaseMatrix>& boundary)
{
    const PhaseMatrix gMatrix = SolveGMatrix(arrivals);
    const std::vector<PhaseMatrix> up = ComputeTailSums(arrivals, gMatrix);
    const std::vector<PhaseMatrix> fromEmpty = ComputeTailSums(boundary, gMatrix);
    // The sums of terms[k] and of (k - shift) * terms[k], over k >= 1.
    const auto moments = [](const std::vector<PhaseMatrix>& terms, double shift) {
        std::pair sums{ZERO_MATRIX, ZERO_MATRIX};
        for (size_t k = 1; k < terms.size(); ++k)
        {
            sums.first += terms[k];
            sums.second += terms[k] * (static_cast<double>(k) - shift);
        }
        return sums;
    };
    const auto [upSum, upMoment] = moments(up, 1);
    const auto [emptySum, emptyMoment] = moments(fromEmpty, 0);
    const PhaseMatrix visits = inverse(IDENTITY_MATRIX - upSum);
    const PhaseVector empty = ComputeStationaryVector(fromEmpty[0]);
    const PhaseVector backlogged = empty * emptySum * visits;
    return dot((empty * emptyMoment + backlogged * upMoment) * visits, ONES_VECTOR) /
           (1 + dot(backlogged, ONES_VECTOR));
}

} // namespace

std::optional<double>
OnOffLink::GetMeanDelayS() const
{
    if (!sizeCdf || std::min({arrivalsPerS, meanBits, idleRateBps, slotS, turnOn, turnOff}) <= 0 ||
        busyRateBps < 0 || std::max(turnOn, turnOff) > 1 || arrivalsPerS * slotS > 3)
    {
        throw Error(
            "OnOffLink requires sizeCdf; positive arrivalsPerS, meanBits, idleRateBps and slotS; "
            "busyRateBps >= 0; turnOn and turnOff in (0, 1]; and at most 3 arrivals per slot");
    }
    const TimeGrid grid = CreateTimeGrid(*this);
    const double perTick = arrivalsPerS * grid.lengthS;
    const std::vector<PhaseMatrix> servicePmf = ComputeServicePmf(*this, grid);
    PhaseMatrix perService = ZERO_MATRIX;
    PhaseVector meanTicks{{0, 0}};
    for (size_t n = 1; n < servicePmf.size(); ++n)
    {
        perService += servicePmf[n];
        meanTicks += servicePmf[n] * ONES_VECTOR * static_cast<double>(n);
    }
    if (perTick * dot(ComputeStationaryVector(perService), meanTicks) >= 1)
    {
        return std::nullopt;
    }
    const std::vector<PhaseMatrix> arrivals = ComputeArrivalMatrices(servicePmf, perTick);
    // Departures see the backlog's time average, so Little's law applies. Without alignment
    // a packet that finds the link free does not wait half a tick for its start.
    return ComputeMeanBacklog(arrivals, ComputeBoundaryMatrices(arrivals, grid, perTick)) /
               arrivalsPerS -
           (aligned ? 0 : grid.lengthS / 2);
}

} // namespace ns3::cognitive
