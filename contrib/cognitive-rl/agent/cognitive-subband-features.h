// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-link-row.h"

#include <string>
#include <vector>

namespace ns3::cognitive
{

/// The names of the inputs of `multicell`'s policy network, for one link and subband. They do not
/// depend on the numbers of cells, links, subbands or reports.
const std::vector<std::string>& GetLinkFeatureNames();

/// Computes one link's features from its own row alone.
/// @param features Receives a row of features per subband.
void ExtractSubbandFeatures(const LinkRow& row, std::span<float> features);

} // namespace ns3::cognitive
