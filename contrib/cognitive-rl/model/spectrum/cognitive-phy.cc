// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-phy.h"

#include "ns3/cognitive-attribute-builder.h"
#include "ns3/cognitive-error.h"
#include "ns3/cognitive-log.h"
#include "ns3/mobility-model.h"
#include "ns3/net-device.h"
#include "ns3/node.h"
#include "ns3/simulator.h"

namespace ns3::cognitive
{

COGNITIVE_LOG_DEFINE(OfdmaPhy);
NS_OBJECT_ENSURE_REGISTERED(OfdmaPhy);

TypeId
OfdmaPhy::GetTypeId()
{
    static TypeId tid = MakeTypeId<OfdmaPhy, SpectrumPhy>("OfdmaPhy");
    return tid;
}

OfdmaPhy::OfdmaPhy(bool transmits)
    : m_transmits(transmits)
{
}

void
OfdmaPhy::DoDispose()
{
    m_device = nullptr;
    m_mobility = nullptr;
    m_channel = nullptr;
    SpectrumPhy::DoDispose();
}

void
OfdmaPhy::SetDevice(Ptr<NetDevice> device)
{
    m_device = device;
}

Ptr<NetDevice>
OfdmaPhy::GetDevice() const
{
    return m_device;
}

void
OfdmaPhy::SetMobility(Ptr<MobilityModel> mobility)
{
    m_mobility = mobility;
}

Ptr<MobilityModel>
OfdmaPhy::GetMobility() const
{
    if (!m_mobility && m_device)
    {
        m_mobility = m_device->GetNode()->GetObject<MobilityModel>();
    }
    return m_mobility;
}

void
OfdmaPhy::SetChannel(Ptr<SpectrumChannel> channel)
{
    if (m_channel || !DynamicCast<OfdmaChannel>(channel))
    {
        throw Error("OfdmaPhy::SetChannel must be called once, with an OfdmaChannel");
    }
    m_channel = DynamicCast<OfdmaChannel>(channel);
    m_index = m_channel->Register(this, m_transmits);
}

Ptr<const SpectrumModel>
OfdmaPhy::GetRxSpectrumModel() const
{
    return m_channel->GetSpectrumModel();
}

Ptr<Object>
OfdmaPhy::GetAntenna() const
{
    return nullptr;
}

double
OfdmaPhy::GetSinr(const OfdmaPhy& transmitter, const Grant& grant) const
{
    return m_channel->GetMedium().GetSinr(transmitter.m_index, m_index, grant);
}

void
OfdmaPhy::StartRx(Ptr<SpectrumSignalParameters> signal)
{
    // The medium already holds the power of every OfdmaPhy.
    if (m_transmits || DynamicCast<OfdmaPhy>(signal->txPhy))
    {
        return;
    }
    m_foreignSignals.emplace_front(signal->psd);
    Simulator::Schedule(signal->duration, &OfdmaPhy::EndRx, this, m_foreignSignals.begin());
    SumForeignPower();
}

void
OfdmaPhy::EndRx(Signals::iterator signal)
{
    m_foreignSignals.erase(signal);
    SumForeignPower();
}

void
OfdmaPhy::SumForeignPower()
{
    // Recomputed: subtracting a strong signal would leave a rounding error above the noise.
    RadioMedium& medium = m_channel->GetMedium();
    std::vector<double> density(medium.GetBand().channels);
    for (const auto& psd : m_foreignSignals)
    {
        for (size_t k = 0; k < density.size(); ++k)
        {
            density[k] += (*psd)[k];
        }
    }
    COGNITIVE_LOG(OfdmaPhy,
                  DEBUG,
                  "receiver {}: {} foreign signals",
                  m_index,
                  m_foreignSignals.size());
    medium.SetForeignPower(m_index, {medium.GetBand().channelHz, std::move(density)});
    m_channel->NotifyChange();
}

} // namespace ns3::cognitive
