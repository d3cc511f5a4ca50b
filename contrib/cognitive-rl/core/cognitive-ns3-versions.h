// SPDX-License-Identifier: GPL-2.0-only

#pragma once

// Differences between the supported versions of ns-3.

#include "ns3/device-energy-model.h"
#include "ns3/energy-harvester.h"
#include "ns3/energy-source.h"

// ns-3.42 moved the energy classes to ns3::energy. This makes them visible in either case.
namespace ns3::energy
{
} // namespace ns3::energy

namespace ns3::cognitive
{

using namespace ns3::energy;

} // namespace ns3::cognitive
