// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include <cstddef>
#include <functional>
#include <string>

namespace ns3::cognitive
{

/// The type of learn::ServeBatch.
using BatchServer = std::function<void(size_t memberCount,
                                       const std::string& device,
                                       const std::function<void(size_t)>& runMember)>;

/// @return The server that the learners' library registers when it is loaded; empty before.
BatchServer& GetBatchServer();

} // namespace ns3::cognitive
