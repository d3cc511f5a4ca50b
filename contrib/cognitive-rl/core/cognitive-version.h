// SPDX-License-Identifier: GPL-2.0-only

#pragma once

namespace ns3::cognitive
{

/// The top CMakeLists.txt reads the project's version from here.
constexpr const char* VERSION = "0.4.2";

} // namespace ns3::cognitive
