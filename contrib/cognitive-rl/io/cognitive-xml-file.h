// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include <boost/property_tree/ptree.hpp>
#include <string>

namespace ns3::cognitive
{

/// Parses an XML input file.
/// @throws Error naming the file and the line.
boost::property_tree::ptree ReadXmlFile(const std::string& path);

} // namespace ns3::cognitive
