// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-ns2-file.h"

#include "ns3/cognitive-csv-reader.h"
#include "ns3/cognitive-text-file.h"

#include <boost/algorithm/string.hpp>

namespace ns3::cognitive
{

namespace
{

double
ParseNs2Number(const std::string& token, double min, double max)
{
    const auto number = ParseDecimal(token);
    if (!number || *number < min || *number > max)
    {
        throw Error("{} is not a number from {:g} to {:g}", Quote(token), min, max);
    }
    return *number;
}

Ns2Command
ParseNs2Command(std::vector<std::string> tokens)
{
    constexpr double MAX_POSITION_M = 1e7;
    const std::string prefix = "$node_(";
    Ns2Command command;
    if (tokens.size() > 3 && tokens[0] == "$ns_" && tokens[1] == "at")
    {
        command.seconds = ParseNs2Number(tokens[2], 0, 1e9);
        tokens.erase(tokens.begin(), tokens.begin() + 3);
    }
    const bool isSet = tokens.size() == 4 && tokens[1] == "set" &&
                       (tokens[2] == "x_" || tokens[2] == "y_" || tokens[2] == "z_");
    const bool isSetdest = tokens.size() == 5 && tokens[1] == "setdest" && command.seconds >= 0;
    if ((!isSet && !isSetdest) || !tokens[0].starts_with(prefix) || tokens[0].back() != ')')
    {
        throw Error(
            "expected $node_(N) set X_ METRES, or $ns_ at SECONDS \"$node_(N) setdest X Y SPEED\"");
    }
    const std::string id = tokens[0].substr(prefix.size(), tokens[0].size() - prefix.size() - 1);
    if (!boost::all(id, boost::is_digit()) || ParseNumber(id).value_or(INFINITY) >= UINT32_MAX)
    {
        throw Error("the node id {} is not a 32-bit unsigned integer", Quote(id));
    }
    command.node = static_cast<uint32_t>(*ParseNumber(id));
    if (isSetdest)
    {
        command.x = ParseNs2Number(tokens[2], -MAX_POSITION_M, MAX_POSITION_M);
        command.y = ParseNs2Number(tokens[3], -MAX_POSITION_M, MAX_POSITION_M);
        command.speed = ParseNs2Number(tokens[4], 0, 3e8);
        return command;
    }
    std::optional<double>& horizontal = tokens[2] == "x_" ? command.x : command.y;
    (tokens[2] == "z_" ? command.z : horizontal) =
        ParseNs2Number(tokens[3], -MAX_POSITION_M, MAX_POSITION_M);
    return command;
}

} // namespace

std::vector<Ns2Command>
ReadNs2Mobility(const std::string& path)
{
    std::vector<Ns2Command> commands;
    TextFile(path).ForEachLine([&](const TextLine& line) {
        const auto isDelimiter = boost::is_any_of(" \t\";");
        std::string text(line.text.substr(0, line.text.find('#')));
        boost::to_lower(text);
        boost::trim_if(text, isDelimiter);
        const bool isTitle = commands.empty() && !text.contains('$');
        // Commands of ns-2's $god_ object concern routing only.
        if (text.empty() || isTitle || text.contains("$god_"))
        {
            return true;
        }
        try
        {
            std::vector<std::string> tokens;
            commands.push_back(
                ParseNs2Command(boost::split(tokens, text, isDelimiter, boost::token_compress_on)));
        }
        catch (const Error& error)
        {
            throw Error("{}, line {}: {}", path, line.number, error.what());
        }
        return true;
    });
    if (commands.empty())
    {
        throw Error("{}: no lines of an ns-2 mobility trace", path);
    }
    return commands;
}

} // namespace ns3::cognitive
