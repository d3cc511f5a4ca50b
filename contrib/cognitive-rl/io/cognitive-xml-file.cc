// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-xml-file.h"

#include "ns3/cognitive-error.h"
#include "ns3/cognitive-text-file.h"

#include <boost/property_tree/xml_parser.hpp>

namespace ns3::cognitive
{

boost::property_tree::ptree
ReadXmlFile(const std::string& path)
{
    std::istringstream file(TextFile(path).ReadAll());
    boost::property_tree::ptree document;
    try
    {
        read_xml(file, document);
    }
    catch (const boost::property_tree::xml_parser_error& malformed)
    {
        throw Error("{}, line {}: malformed XML ({})", path, malformed.line(), malformed.message());
    }
    return document;
}

} // namespace ns3::cognitive
