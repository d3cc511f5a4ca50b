// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-batch-backend.h"

namespace ns3::cognitive
{

BatchServer&
GetBatchServer()
{
    static BatchServer server;
    return server;
}

} // namespace ns3::cognitive
