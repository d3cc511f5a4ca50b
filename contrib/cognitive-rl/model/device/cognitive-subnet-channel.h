// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/channel.h"
#include "ns3/net-device.h"

#include <vector>

namespace ns3::cognitive
{

/// The devices of one subnet, as their NetDevice::GetChannel. Global routing takes a channel for
/// one broadcast link, so the spectrum channel, which carries many, cannot serve.
class SubnetChannel : public Channel
{
  public:
    static TypeId GetTypeId();

    void Add(const Ptr<NetDevice>& device)
    {
        m_devices.push_back(device);
    }

    std::size_t GetNDevices() const override
    {
        return m_devices.size();
    }

    Ptr<NetDevice> GetDevice(std::size_t index) const override
    {
        return m_devices.at(index);
    }

  private:
    void DoDispose() override;

    std::vector<Ptr<NetDevice>> m_devices;
};

} // namespace ns3::cognitive
