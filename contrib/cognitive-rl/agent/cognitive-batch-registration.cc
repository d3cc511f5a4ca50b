// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/cognitive-batch-backend.h"
#include "ns3/cognitive-batch-server.h"
#include "ns3/cognitive-learn-runtime.h"

namespace ns3::cognitive
{

namespace
{

const bool BATCH_SERVER_REGISTERED = [] {
    GetBatchServer() = [](size_t memberCount, const std::string& device, const auto& runMember) {
        learn::SetRuntime({.device = device});
        learn::ServeBatch(memberCount, device, runMember);
    };
    return true;
}();

} // namespace

} // namespace ns3::cognitive
