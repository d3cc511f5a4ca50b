// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-rate-model.h"
#include "ns3/cognitive-thread-safety.h"

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <ranges>
#include <span>
#include <vector>

namespace ns3::cognitive
{

constexpr uint32_t MAX_CHANNELS = 2000;
/// The index of an absent radio or cell.
constexpr uint32_t NO_RADIO = UINT32_MAX;

/**
 * The linear SINR, for every link of every scenario. Idealized: interference adds to the noise as
 * power.
 * @param signalW Received power of the desired signal in W.
 * @param disturbancesW Noise and interference powers in W, which are summed from left to right.
 */
constexpr double
ComputeSinr(double signalW, std::same_as<double> auto... disturbancesW)
{
    return signalW / (... + disturbancesW);
}

/**
 * The linear SINR of one user on a channel that its station shares among several users.
 * @param gain Linear gain from the station to the user.
 * @param ownW Transmit power for this user in W.
 * @param totalW The station's total transmit power on the channel in W.
 * @param floorW Noise plus the interference from other transmitters in W.
 */
constexpr double
ComputeDownlinkSinr(double gain, double ownW, double totalW, double floorW)
{
    return ComputeSinr(gain * ownW, gain * (totalW - ownW), floorW);
}

struct Grant;

/// Adjacent OFDMA channels of equal width.
struct Band
{
    uint32_t channels = 1;
    double channelHz = 180e3;
    double lowestHz = 2e9; ///< The lower band edge. Only other kinds of PHY depend on it.
    double noiseW = 1e-10; ///< Per channel.

    ThreadSafePtr<const RateModel> rateModel{}; ///< Null for Shannon's rate, without errors.
    double blockSymbols = 1;                    ///< Symbols per channel and slot.
    double dataFraction = 1; ///< The fraction of a slot that remains after sensing.

    /// The capacity of one channel in bit/s at a linear SINR.
    double GetShannonBps(double sinr) const
    {
        return channelHz * std::log2(1 + sinr);
    }

    /// The expected rate of one channel in bit/s, averaged over a slot, at a linear SINR.
    double RateBps(double sinr) const
    {
        return dataFraction * (rateModel ? channelHz * rateModel->Expect(sinr, blockSymbols)
                                         : GetShannonBps(sinr));
    }

    /// The inverse of RateBps; infinite for a rate above the model's maximum.
    double SinrFor(double rateBps) const
    {
        const double efficiency = rateBps / channelHz / dataFraction;
        return rateModel ? rateModel->SinrFor(efficiency, blockSymbols) : std::exp2(efficiency) - 1;
    }

    /// A grant's rate in bit/s during its transmission; 0 if its block is lost.
    double ComputeGrantRateBps(const Grant& grant, double sinr) const;
};

/// A value per channel, stored once when all channels have the same.
class PerChannel
{
  public:
    explicit PerChannel(double value = 0)
        : m_scale(value)
    {
    }

    PerChannel(double scale, std::vector<double> factors)
        : m_scale(scale),
          m_factors(std::move(factors))
    {
    }

    double operator[](uint32_t channel) const
    {
        return m_factors.empty() ? m_scale : m_scale * m_factors[channel];
    }

    PerChannel Scale(double factor) const
    {
        return {m_scale * factor, m_factors};
    }

    bool IsFlat() const
    {
        return m_factors.empty();
    }

  private:
    double m_scale;
    std::vector<double> m_factors;
};

/// Transmit power that a station allocates to one user on one channel.
struct Grant
{
    /// The `user` of a transmission without a receiver.
    static constexpr uint32_t NO_RECEIVER = UINT32_MAX;

    uint32_t user = 0;
    uint32_t channel = 0;
    double powerW = 0;
    /// Below 1, the grant has exclusive use of this fraction of the channel, with the whole
    /// channel's noise.
    double bandFraction = 1;
    /// For a RateModel: the SINR for which the sender selects its rate, or NaN for the true one.
    double plannedSinr = NAN;
    /// For a RateModel: a uniform sample. The block is lost unless its error rate is below it.
    double blockErrorSample = 1;
};

/// Calls visit(user, grants) once for each user of `grants`.
template <typename Visit>
void
ForEachUser(std::vector<Grant> grants, Visit visit)
{
    std::ranges::stable_sort(grants, {}, &Grant::user);
    for (const auto own : grants | std::views::chunk_by([](const Grant& a, const Grant& b) {
                              return a.user == b.user;
                          }))
    {
        visit(own.front().user, std::vector<Grant>(own.begin(), own.end()));
    }
}

/// A receiver at which the sum of all cells' interference is limited, on each of its channels.
struct ProtectedReceiver
{
    uint32_t rx = 0;
    std::vector<uint32_t> channels;
    double inrLimit = NAN;       ///< Linear; NaN for the limit of the interfering cell.
    uint32_t station = NO_RADIO; ///< The transmitter index of its PBS; none for a foreign PHY.
    double stationPowerW = 0;    ///< Per busy channel.
};

/**
 * The radio model of both levels: each link's linear gain, and each transmitter's power per
 * channel.
 *
 * Idealized: channels are orthogonal, and interference adds to the noise as power.
 */
class RadioMedium
{
  public:
    explicit RadioMedium(const Band& band);

    const Band& GetBand() const
    {
        return m_band;
    }

    void SetBlockSymbols(double symbols)
    {
        m_band.blockSymbols = symbols;
    }

    /// Both return the new radio's index. Transmitters and receivers have separate indices.
    uint32_t AddTransmitter();
    uint32_t AddReceiver();

    void SetGain(uint32_t tx, uint32_t rx, PerChannel gain);

    const PerChannel& GetGain(uint32_t tx, uint32_t rx) const
    {
        return m_transmitters[tx].gains[rx];
    }

    /// Sets the power in W that a receiver gets from transmitters outside the medium.
    void SetForeignPower(uint32_t rx, PerChannel powerW);

    const PerChannel& GetForeignPower(uint32_t rx) const
    {
        return m_foreignW[rx];
    }

    /// Increases with every change other than Transmit.
    uint64_t GetVersion() const
    {
        return m_version;
    }

    /// Increases with every change that can affect a SINR on this channel.
    uint64_t GetChannelVersion(uint32_t channel) const
    {
        return m_version + m_transmitCounts[channel];
    }

    /// Replaces all of a transmitter's grants.
    void Transmit(uint32_t tx, const std::vector<Grant>& grants);

    /// A transmitter's power per channel in W.
    const std::vector<double>& GetPower(uint32_t tx) const
    {
        return m_transmitters[tx].powerW;
    }

    /// The current linear SINR of one of a transmitter's grants at a receiver.
    double GetSinr(uint32_t tx, uint32_t rx, const Grant& grant) const;

    /// The received power in W, summed over all transmitters and channels, without the noise.
    double GetReceivedPower(uint32_t rx) const;

    /// Adds to `powersW` the power per channel from each transmitter for which include(tx) holds.
    template <typename Include>
    void AddReceivedPowers(uint32_t rx, std::span<double> powersW, Include include) const
    {
        for (const uint32_t tx : m_active)
        {
            if (include(tx))
            {
                const Transmitter& transmitter = m_transmitters[tx];
                for (const uint32_t k : transmitter.channels)
                {
                    powersW[k] += transmitter.powerW[k] * transmitter.gains[rx][k];
                }
            }
        }
    }

    /// Returns the index of a new cell of secondary transmitters.
    uint32_t AddCell()
    {
        ++m_version;
        return m_cellCount++;
    }

    uint32_t GetCellCount() const
    {
        return m_cellCount;
    }

    uint32_t GetTransmitterCount() const
    {
        return static_cast<uint32_t>(m_transmitters.size());
    }

    /// Makes a transmitter part of a cell.
    void SetCell(uint32_t tx, uint32_t cell, double maxPowerW);

    /// NO_RADIO for a transmitter that belongs to no cell, such as a PBS.
    uint32_t GetCell(uint32_t tx) const
    {
        return m_transmitters[tx].cell;
    }

    double GetMaxPower(uint32_t tx) const
    {
        return m_transmitters[tx].maxPowerW;
    }

    /// Declares both radios of a TDD terminal, after SetCell.
    void SetTerminal(uint32_t tx, uint32_t rx);

    /// False between two terminals of one cell: neither receives while the other transmits.
    bool HasLink(uint32_t tx, uint32_t rx) const
    {
        return !m_transmitters[tx].isTerminal || m_terminalCells[rx] != GetCell(tx);
    }

    void Protect(ProtectedReceiver receiver);

    const std::vector<ProtectedReceiver>& GetProtectedReceivers() const
    {
        return m_protected;
    }

  private:
    struct Transmitter
    {
        std::vector<double> powerW;
        std::vector<PerChannel> gains;
        double totalW = 0;
        std::vector<uint32_t> channels{}; ///< Those with power.
        uint32_t cell = NO_RADIO;
        double maxPowerW = 0;
        bool isTerminal = false;
    };

    Band m_band;
    std::vector<Transmitter> m_transmitters;
    std::vector<PerChannel> m_foreignW;
    std::vector<uint32_t> m_active;        ///< The transmitters with power, in ascending order.
    std::vector<uint32_t> m_terminalCells; ///< Per receiver.
    std::vector<ProtectedReceiver> m_protected;
    uint32_t m_cellCount = 0;
    uint64_t m_version = 1;
    std::vector<uint64_t> m_transmitCounts; ///< Per channel, the changes of its power.
};

} // namespace ns3::cognitive
