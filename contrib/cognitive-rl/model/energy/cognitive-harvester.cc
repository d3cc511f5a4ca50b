// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-harvester.h"

#include "ns3/cognitive-attribute-builder.h"
#include "ns3/cognitive-error.h"
#include "ns3/cognitive-log.h"
#include "ns3/cognitive-units.h"
#include "ns3/simulator.h"

namespace ns3::cognitive
{

COGNITIVE_LOG_DEFINE(TimeSwitchingHarvester);
NS_OBJECT_ENSURE_REGISTERED(TimeSwitchingHarvester);

TypeId
TimeSwitchingHarvester::GetTypeId()
{
    static TypeId tid =
        MakeTypeId<TimeSwitchingHarvester, EnergyHarvester>("TimeSwitchingHarvester")
            .AddAttribute("AmbientMax",
                          "Maximum ambient power at the harvester in W",
                          DoubleValue(0.1),
                          MakeDoubleAccessor(&TimeSwitchingHarvester::m_ambientMaxW),
                          MakeDoubleChecker<double>(0, 1e6))
            .AddTraceSource("HarvestedPower",
                            "Current stored power of the harvester in W",
                            MakeTraceSourceAccessor(&TimeSwitchingHarvester::m_powerW),
                            "ns3::TracedValueCallback::Double");
    return tid;
}

void
TimeSwitchingHarvester::Install(const Ptr<EnergySource>& source, const Conversion& conversion)
{
    m_conversion = conversion;
    SetEnergySource(source);
}

void
TimeSwitchingHarvester::EnsureConnection()
{
    // EnergySource does not expose its harvesters, so count how often it polls this one.
    struct SourceAccess : EnergySource
    {
        using EnergySource::CalculateTotalCurrent;
    };

    m_pollCount = 0;
    std::invoke(&SourceAccess::CalculateTotalCurrent, *GetEnergySource());
    m_connectionCount = std::max(1U, m_pollCount);
    if (m_pollCount == 0)
    {
        GetEnergySource()->ConnectEnergyHarvester(this);
    }
}

void
TimeSwitchingHarvester::DoDispose()
{
    m_receiver = nullptr;
}

void
TimeSwitchingHarvester::SetRfReceiver(const Ptr<OfdmaPhy>& receiver)
{
    m_receiver = receiver;
    receiver->GetChannel()->AddListener([this] {
        if (m_harvesting)
        {
            SetHarvesting(true);
        }
    });
}

void
TimeSwitchingHarvester::StartSlot(double rho, const Time& length)
{
    if (!GetEnergySource() || std::isnan(rho) || rho < 0 || rho > 1)
    {
        throw Error("TimeSwitchingHarvester::StartSlot requires an energy source and rho in [0, "
                    "1], got rho={:g}",
                    rho);
    }
    EndSlot();
    COGNITIVE_LOG(TimeSwitchingHarvester, DEBUG, "slot with rho {:g}", rho);
    EnsureConnection();
    m_ambientW = m_ambientMaxW * m_random.Uniform();
    m_startEvent =
        Simulator::Schedule(NanoSeconds(ToNanos((1 - rho) * ToSeconds(length.GetNanoSeconds()))),
                            &TimeSwitchingHarvester::SetHarvesting,
                            this,
                            true);
    m_endEvent = Simulator::Schedule(length, &TimeSwitchingHarvester::EndSlot, this);
}

void
TimeSwitchingHarvester::EndSlot()
{
    m_startEvent.Cancel();
    m_endEvent.Cancel();
    SetHarvesting(false);
}

void
TimeSwitchingHarvester::SetHarvesting(bool harvesting)
{
    GetEnergySource()->UpdateEnergySource();
    m_harvestedJ = GetHarvestedEnergy();
    m_lastUpdate = Now().GetNanoSeconds();
    m_harvesting = harvesting;
    m_powerW = harvesting ? GetAvailablePower() : 0;
}

double
TimeSwitchingHarvester::GetAvailablePower() const
{
    return m_replayedW +
           m_conversion.ComputeStoredW(m_receiver ? m_receiver->GetReceivedPower() : m_ambientW);
}

double
TimeSwitchingHarvester::DoGetPower() const
{
    ++m_pollCount;
    return m_powerW.Get() / m_connectionCount;
}

double
TimeSwitchingHarvester::GetHarvestedEnergy() const
{
    return m_harvestedJ + m_powerW * ToSeconds(Now().GetNanoSeconds() - m_lastUpdate);
}

int64_t
TimeSwitchingHarvester::AssignStreams(int64_t stream, Seed seed)
{
    m_random = seed.GetStream(stream);
    return 1;
}

} // namespace ns3::cognitive
