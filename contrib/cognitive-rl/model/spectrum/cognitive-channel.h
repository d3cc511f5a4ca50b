// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-gain-table.h"
#include "ns3/multi-model-spectrum-channel.h"

#include <functional>
#include <map>
#include <vector>

namespace ns3::cognitive
{

class OfdmaPhy;

/**
 * A SpectrumChannel that keeps a table of gains and powers for OfdmaPhys, instead of copying each
 * signal for each receiver. Any other SpectrumPhy sends and receives ordinary signals through it.
 *
 * The cells protect each foreign receiver that has a communicating NetDevice like a PU, unless
 * ProtectDevices is false.
 *
 * Idealized: between OfdmaPhys, antennas are isotropic and the propagation delay is zero.
 */
class OfdmaChannel : public MultiModelSpectrumChannel
{
  public:
    static TypeId GetTypeId();

    explicit OfdmaChannel(const Band& band);

    RadioMedium& GetMedium()
    {
        return m_medium;
    }

    /// One band per OFDMA channel, for other PHYs to share.
    Ptr<SpectrumModel> GetSpectrumModel() const
    {
        return m_spectrumModel;
    }

    void AddRx(Ptr<SpectrumPhy> phy) override;
    void StartTx(Ptr<SpectrumSignalParameters> signal) override;

    /// Limits the cells' total interference at a foreign receiver, on the channels that its
    /// spectrum model overlaps. Its antenna counts as isotropic.
    /// @param inrLimitDb Maximum interference-to-noise ratio in dB; NaN for the cells' InrLimitDb.
    void Protect(const Ptr<SpectrumPhy>& phy, double inrLimitDb = NAN);

    /// Whether another kind of PHY receives on the channel, or has transmitted on it.
    bool HasForeignPhys() const
    {
        return m_hasForeignReceivers || m_hasForeignTransmitters;
    }

    /// Adds a PHY to the table, and returns its transmitter or receiver index in the medium.
    uint32_t Register(const Ptr<OfdmaPhy>& phy, bool transmits);

    /// Updates the gains for the current time, as GainTable describes.
    void UpdateGains();

    /// Sets a transmitter's power, and sends it to other kinds of PHY as a signal of `duration`.
    void Transmit(const Ptr<OfdmaPhy>& phy, const std::vector<Grant>& grants, const Time& duration);

    /// Listeners are called once per instant, after all of its changes of power and gain.
    void AddListener(std::function<void()> onChange);
    void NotifyChange();

  private:
    struct Radios
    {
        std::vector<Ptr<OfdmaPhy>> phys;
        std::vector<Ptr<MobilityModel>> mobilities;
    };

    void DoDispose() override;
    std::vector<double> ComputeSpectrumGains(uint32_t tx, uint32_t rx) const;
    void CallListeners();
    void AddProbes();

    RadioMedium m_medium;
    Ptr<SpectrumModel> m_spectrumModel;
    Radios m_transmitters;
    Radios m_receivers;
    GainTable m_gains;
    int64_t m_gainsTime = -1;
    bool m_hasForeignReceivers = false;
    bool m_hasForeignTransmitters = false;
    bool m_protectsDevices = true;
    std::vector<Ptr<SpectrumPhy>>
        m_foreignReceivers; ///< Protected, or to be examined by AddProbes.
    std::map<Ptr<SpectrumPhy>, double> m_inrLimitsDb; ///< From Protect.
    size_t m_examinedCount = 0;
    std::vector<std::function<void()>> m_listeners;
    bool m_changePending = false;
};

} // namespace ns3::cognitive
