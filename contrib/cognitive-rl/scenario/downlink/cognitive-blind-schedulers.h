// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-scheduler.h"

namespace ns3::cognitive
{

/// The number of the paper's power levels (23), evenly spaced from 0 to Pmax.
constexpr uint32_t PUBLISHED_POWER_LEVELS = 20;

} // namespace ns3::cognitive
