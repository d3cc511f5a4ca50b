// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include <string>

namespace ns3::cognitive
{

/// Loads the learners' library from the directory of this one, unless the program has it already.
/// @return The loader's error message; empty on success.
std::string LoadLearners();

} // namespace ns3::cognitive
