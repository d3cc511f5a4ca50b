// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-radio-energy-model.h"

#include "ns3/cognitive-attribute-builder.h"
#include "ns3/cognitive-error.h"
#include "ns3/cognitive-log.h"
#include "ns3/cognitive-units.h"
#include "ns3/simulator.h"

namespace ns3::cognitive
{

COGNITIVE_LOG_DEFINE(RadioEnergyModel);
NS_OBJECT_ENSURE_REGISTERED(RadioEnergyModel);

TypeId
RadioEnergyModel::GetTypeId()
{
    static TypeId tid = MakeTypeId<RadioEnergyModel, DeviceEnergyModel>("RadioEnergyModel");
    return tid;
}

void
RadioEnergyModel::SetEnergySource(Ptr<EnergySource> source)
{
    if (m_source && m_source != source)
    {
        throw Error("RadioEnergyModel::SetEnergySource: the model already has another source");
    }
    m_source = source;
}

void
RadioEnergyModel::DoDispose()
{
    m_drawnW = 0;
    m_source = nullptr;
}

void
RadioEnergyModel::SetTransmitPower(double powerW)
{
    m_transmitW = powerW;
    ChangeState(1);
}

void
RadioEnergyModel::ChangeState(int state)
{
    if (!m_source)
    {
        throw Error("RadioEnergyModel::ChangeState requires a prior call of SetEnergySource");
    }
    // Deferred to the first use, so that the caller may append the model instead.
    if (CountRegistrations() == 0)
    {
        m_source->AppendDeviceEnergyModel(this);
    }
    // GetRemainingEnergy updates the source at the previous current.
    const bool hasEnergy = m_source->GetRemainingEnergy() > 0;
    SetDrawnPower(state != 0 && hasEnergy ? m_transmitW : 0);
}

void
RadioEnergyModel::HandleEnergyDepletion()
{
    SetDrawnPower(0);
}

void
RadioEnergyModel::SetDrawnPower(double powerW)
{
    m_consumedJ = GetTotalEnergyConsumption();
    m_lastUpdate = Now().GetNanoSeconds();
    COGNITIVE_LOG(RadioEnergyModel, DEBUG, "drawing {:g} W", powerW);
    m_drawnW = powerW;
}

double
RadioEnergyModel::GetTotalEnergyConsumption() const
{
    return m_consumedJ + m_drawnW * ToSeconds(Now().GetNanoSeconds() - m_lastUpdate);
}

double
RadioEnergyModel::DoGetCurrentA() const
{
    // The source sums over its list, which may contain this model more than once.
    return m_drawnW > 0
               ? m_drawnW / m_source->GetSupplyVoltage() / std::max(1U, CountRegistrations())
               : 0;
}

uint32_t
RadioEnergyModel::CountRegistrations() const
{
    const auto models = m_source->FindDeviceEnergyModels(GetInstanceTypeId());
    return static_cast<uint32_t>(
        std::count_if(models.Begin(), models.End(), [this](const auto& model) {
            return PeekPointer(model) == this;
        }));
}

} // namespace ns3::cognitive
