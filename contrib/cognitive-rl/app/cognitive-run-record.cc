// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-run-record.h"

#include "ns3/cognitive-error.h"
#include "ns3/cognitive-options.h"
#include "ns3/cognitive-text-file.h"
#include "ns3/hash.h"

#include <filesystem>
#include <fstream>

namespace ns3::cognitive
{

uint64_t
ComputeFileDigest(const std::string& path)
{
    std::ifstream file(path, std::ios::binary);
    std::string block(1 << 20, '\0');
    Hasher hasher;
    uint64_t digest = 0;
    while (file.read(block.data(), static_cast<std::streamsize>(block.size())).gcount() > 0)
    {
        digest = 31 * digest + hasher.clear().GetHash64(block.data(), file.gcount());
    }
    return digest;
}

nlohmann::ordered_json
DigestInputs(const nlohmann::ordered_json& config)
{
    auto digests = nlohmann::ordered_json::object();
    std::map<std::string, std::string> byPath;
    for (const auto& [name, value] : config.items())
    {
        if (std::error_code ignored;
            Options::MayNameInput(name, value) &&
            std::filesystem::is_regular_file(GetSeekablePath(value), ignored))
        {
            std::string& digest = byPath[value];
            digests[name] = digest =
                digest.empty() ? std::format("{:x}", ComputeFileDigest(GetSeekablePath(value)))
                               : digest;
        }
    }
    return digests;
}

void
RequireSameRun(const std::string& path, const nlohmann::ordered_json& current)
{
    const auto previous = nlohmann::ordered_json::parse(std::ifstream(path));
    const auto inputs = previous.value("inputs", nlohmann::ordered_json::object());
    for (const auto& [name, value] : current["config"].items())
    {
        // A later release may have more settings, and a file may have moved.
        const bool isInput = inputs.contains(name) && Options::MayNameInput(name, value);
        if (isInput && inputs[name] != current["inputs"].value(name, ""))
        {
            throw Error("--resume: the file of --{} differs from the one that the run started with",
                        name);
        }
        if (!isInput && Options::AffectsResults(name) &&
            previous["config"].value(name, value) != value)
        {
            throw Error("--resume: the run started with --{}={}, not {}",
                        name,
                        previous["config"][name].dump(),
                        value.dump());
        }
    }
}

} // namespace ns3::cognitive
