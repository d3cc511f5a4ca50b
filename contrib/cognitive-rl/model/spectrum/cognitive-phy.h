// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-channel.h"
#include "ns3/spectrum-phy.h"

#include <list>

namespace ns3::cognitive
{

/**
 * One radio on an OfdmaChannel: a station's transmitter or a terminal's receiver.
 *
 * Idealized: signals carry power, not packets, and a link runs at its band's rate for its SINR.
 * Signals from other kinds of PHY count as noise for their duration.
 */
class OfdmaPhy : public SpectrumPhy
{
  public:
    static TypeId GetTypeId();

    explicit OfdmaPhy(bool transmits);

    void SetDevice(Ptr<NetDevice> device) override;
    Ptr<NetDevice> GetDevice() const override;
    void SetMobility(Ptr<MobilityModel> mobility) override;
    /// The model that was set, or else the node's.
    Ptr<MobilityModel> GetMobility() const override;
    void SetChannel(Ptr<SpectrumChannel> channel) override;
    Ptr<const SpectrumModel> GetRxSpectrumModel() const override;
    Ptr<Object> GetAntenna() const override;
    void StartRx(Ptr<SpectrumSignalParameters> signal) override;

    Ptr<OfdmaChannel> GetChannel() const
    {
        return m_channel;
    }

    /// The index among the medium's transmitters or receivers.
    uint32_t GetIndex() const
    {
        return m_index;
    }

    /// The current linear SINR, at this receiver, of a grant of `transmitter`.
    double GetSinr(const OfdmaPhy& transmitter, const Grant& grant) const;

    /// The current total received power in W.
    double GetReceivedPower() const
    {
        return m_channel->GetMedium().GetReceivedPower(m_index);
    }

  private:
    using Signals = std::list<Ptr<const SpectrumValue>>;

    void DoDispose() override;
    void EndRx(Signals::iterator signal);
    void SumForeignPower();

    bool m_transmits;
    uint32_t m_index = 0;
    Ptr<NetDevice> m_device;
    mutable Ptr<MobilityModel> m_mobility;
    Ptr<OfdmaChannel> m_channel;
    Signals m_foreignSignals;
};

} // namespace ns3::cognitive
