// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "cognitive-state-archive.h"

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace ns3::cognitive::learn
{

/// A tensor of a policy, without LibTorch's types.
struct Weights
{
    std::vector<int64_t> shape;
    std::vector<float> values;

    bool operator==(const Weights&) const = default;
};

/// The contents of policy.pt. doc/files.md gives the format.
struct Policy
{
    static constexpr int64_t FORMAT_VERSION = 1;

    std::string scenario;
    std::string architecture; ///< Name of the scheduler that runs the policy.
    std::vector<std::string> features;
    std::map<std::string, Weights> weights;
    std::map<std::string, std::vector<int64_t>> integers;
    StateArchive::Entries state{};  ///< Only in a checkpoint.
    std::string trainingSettings{}; ///< JSON, or empty if the file has none.

    bool operator==(const Policy&) const = default;

    /// Both throw std::runtime_error if the entry is missing.
    const Weights& GetWeights(const std::string& name) const;
    const std::vector<int64_t>& GetIntegers(const std::string& name) const;
    /// Returns the width of a network's last layer.
    size_t CountOutputs(const std::string& network) const;
};

/// Returns the contents of a policy file.
/// @throws std::runtime_error if a weight is not finite.
std::string SerializePolicy(const Policy& policy);

/// Reads a policy or a checkpoint, and verifies the CRC-32 of each zip entry. Runs no code from it.
/// @throws std::runtime_error with the cause, but without the path.
Policy ReadPolicy(const std::string& path);

} // namespace ns3::cognitive::learn
