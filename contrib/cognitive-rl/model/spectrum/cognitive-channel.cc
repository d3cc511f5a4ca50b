// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-channel.h"

#include "ns3/cognitive-attribute-builder.h"
#include "ns3/cognitive-error.h"
#include "ns3/cognitive-log.h"
#include "ns3/cognitive-phy.h"
#include "ns3/non-communicating-net-device.h"
#include "ns3/simulator.h"

#include <algorithm>
#include <ranges>
#include <utility>

namespace ns3::cognitive
{

COGNITIVE_LOG_DEFINE(OfdmaChannel);
NS_OBJECT_ENSURE_REGISTERED(OfdmaChannel);

TypeId
OfdmaChannel::GetTypeId()
{
    static TypeId tid = MakeTypeId<OfdmaChannel, MultiModelSpectrumChannel>("OfdmaChannel")
                            .AddAttribute("ProtectDevices",
                                          "Limit the interference at every foreign receiver that "
                                          "has a communicating NetDevice",
                                          BooleanValue(true),
                                          MakeBooleanAccessor(&OfdmaChannel::m_protectsDevices),
                                          MakeBooleanChecker());
    return tid;
}

OfdmaChannel::OfdmaChannel(const Band& band)
    : m_medium(band)
{
    Bands bands;
    for (uint32_t k = 0; k < band.channels; ++k)
    {
        const double lowHz = band.lowestHz + k * band.channelHz;
        bands.push_back({lowHz, lowHz + band.channelHz / 2, lowHz + band.channelHz});
    }
    m_spectrumModel = Create<SpectrumModel>(bands);
}

void
OfdmaChannel::DoDispose()
{
    m_transmitters = {};
    m_receivers = {};
    m_listeners.clear();
    m_foreignReceivers.clear();
    m_inrLimitsDb.clear();
    MultiModelSpectrumChannel::DoDispose();
}

void
OfdmaChannel::AddRx(Ptr<SpectrumPhy> phy)
{
    m_hasForeignReceivers = true;
    if (!std::ranges::contains(m_foreignReceivers, phy))
    {
        m_foreignReceivers.push_back(phy);
    }
    MultiModelSpectrumChannel::AddRx(phy);
}

void
OfdmaChannel::StartTx(Ptr<SpectrumSignalParameters> signal)
{
    AddProbes();
    // Until now the table has served our receivers, without an event per receiver and signal.
    if (!std::exchange(m_hasForeignTransmitters, true))
    {
        for (const auto& phy : m_receivers.phys)
        {
            MultiModelSpectrumChannel::AddRx(phy);
        }
    }
    MultiModelSpectrumChannel::StartTx(signal);
}

void
OfdmaChannel::Protect(const Ptr<SpectrumPhy>& phy, double inrLimitDb)
{
    if (!phy || DynamicCast<OfdmaPhy>(phy))
    {
        throw Error("OfdmaChannel::Protect requires a SpectrumPhy that is not an OfdmaPhy");
    }
    m_inrLimitsDb[phy] = inrLimitDb;
    if (!std::ranges::contains(m_foreignReceivers | std::views::drop(m_examinedCount), phy))
    {
        m_foreignReceivers.push_back(phy);
    }
}

void
OfdmaChannel::AddProbes()
{
    // Deferred until the first transmission, since a PHY may get its mobility after its channel.
    for (; m_examinedCount < m_foreignReceivers.size(); ++m_examinedCount)
    {
        const Ptr<SpectrumPhy> phy = m_foreignReceivers[m_examinedCount];
        const bool communicates =
            phy->GetDevice() && !DynamicCast<NonCommunicatingNetDevice>(phy->GetDevice());
        if (!m_inrLimitsDb.contains(phy) && !(m_protectsDevices && communicates))
        {
            continue;
        }
        ProtectedReceiver receiver;
        receiver.inrLimit = m_inrLimitsDb.contains(phy) ? DbToLinear(m_inrLimitsDb[phy]) : NAN;
        const auto theirs = phy->GetRxSpectrumModel();
        for (uint32_t k = 0; k < m_medium.GetBand().channels; ++k)
        {
            const BandInfo ours = *(m_spectrumModel->Begin() + k);
            if (!theirs || std::any_of(theirs->Begin(), theirs->End(), [&](const BandInfo& band) {
                    return band.fl < ours.fh && band.fh > ours.fl;
                }))
            {
                receiver.channels.push_back(k);
            }
        }
        if (!receiver.channels.empty())
        {
            const auto probe = CreateObject<OfdmaPhy>(false);
            probe->SetDevice(phy->GetDevice());
            probe->SetMobility(phy->GetMobility());
            probe->SetChannel(this);
            receiver.rx = probe->GetIndex();
            m_medium.Protect(std::move(receiver));
        }
    }
}

uint32_t
OfdmaChannel::Register(const Ptr<OfdmaPhy>& phy, bool transmits)
{
    if (!transmits && m_hasForeignTransmitters)
    {
        MultiModelSpectrumChannel::AddRx(phy);
    }
    (transmits ? m_transmitters : m_receivers).phys.push_back(phy);
    m_gainsTime = -1;
    return transmits ? m_medium.AddTransmitter() : m_medium.AddReceiver();
}

std::vector<double>
OfdmaChannel::ComputeSpectrumGains(uint32_t tx, uint32_t rx) const
{
    const auto unit = Create<SpectrumSignalParameters>();
    unit->txPhy = m_transmitters.phys[tx];
    unit->psd = Create<SpectrumValue>(m_spectrumModel);
    *unit->psd = 1;
    const auto gains =
        m_spectrumPropagationLoss->CalcRxPowerSpectralDensity(unit,
                                                              m_transmitters.mobilities[tx],
                                                              m_receivers.mobilities[rx]);
    return {gains->ConstValuesBegin(), gains->ConstValuesEnd()};
}

void
OfdmaChannel::UpdateGains()
{
    AddProbes();
    const int64_t now = Simulator::Now().GetTimeStep();
    if (m_transmitters.phys.empty() || m_receivers.phys.empty() ||
        std::exchange(m_gainsTime, now) == now)
    {
        return;
    }
    for (Radios* radios : {&m_transmitters, &m_receivers})
    {
        radios->mobilities.resize(radios->phys.size());
        for (size_t i = 0; i < radios->phys.size(); ++i)
        {
            radios->mobilities[i] = radios->phys[i]->GetMobility();
            if (!radios->mobilities[i])
            {
                throw Error("OfdmaChannel: every node requires a MobilityModel");
            }
        }
    }
    m_gains.UpdatePathLoss(m_medium,
                           m_propagationLoss,
                           m_transmitters.mobilities,
                           m_receivers.mobilities,
                           m_maxLossDb);
    GainTable::FadingFunction fading;
    if (m_spectrumPropagationLoss)
    {
        fading = [this](uint32_t tx, uint32_t rx) { return ComputeSpectrumGains(tx, rx); };
    }
    if (m_gains.Apply(m_medium, fading))
    {
        NotifyChange();
    }
}

void
OfdmaChannel::Transmit(const Ptr<OfdmaPhy>& phy,
                       const std::vector<Grant>& grants,
                       const Time& duration)
{
    COGNITIVE_LOG(OfdmaChannel, DEBUG, "transmitter {}: {} grants", phy->GetIndex(), grants.size());
    m_medium.Transmit(phy->GetIndex(), grants);
    NotifyChange();
    if (grants.empty())
    {
        return;
    }
    UpdateGains();
    if (!m_hasForeignReceivers)
    {
        return;
    }
    const auto signal = Create<SpectrumSignalParameters>();
    signal->txPhy = phy;
    signal->duration = duration;
    signal->psd = Create<SpectrumValue>(m_spectrumModel);
    for (const Grant& grant : grants)
    {
        (*signal->psd)[grant.channel] += grant.powerW / m_medium.GetBand().channelHz;
    }
    MultiModelSpectrumChannel::StartTx(signal);
}

void
OfdmaChannel::AddListener(std::function<void()> onChange)
{
    m_listeners.push_back(std::move(onChange));
}

void
OfdmaChannel::NotifyChange()
{
    if (!std::exchange(m_changePending, true))
    {
        Simulator::ScheduleNow(&OfdmaChannel::CallListeners, this);
    }
}

void
OfdmaChannel::CallListeners()
{
    m_changePending = false;
    for (const auto& listener : m_listeners)
    {
        listener();
    }
}

} // namespace ns3::cognitive
