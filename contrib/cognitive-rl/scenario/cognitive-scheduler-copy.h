// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-scheduler.h"

namespace ns3::cognitive
{

/// Creates a scheduler of the same class, with the same attributes and a copy of any policy.
Ptr<CellScheduler> CopyScheduler(const Ptr<CellScheduler>& original);

} // namespace ns3::cognitive
