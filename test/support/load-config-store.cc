// SPDX-License-Identifier: GPL-2.0-only

// Loads FILE with ns-3's ConfigStore, without the learners, and prints SlicingScenario::Channels.

#include "ns3/cognitive-slicing-scenario.h"
#include "ns3/config-store.h"
#include "ns3/config.h"
#include "ns3/string.h"

#include <iostream>

int
main(int /*argc*/, char** argv)
{
    using namespace ns3;
    Config::SetDefault("ns3::ConfigStore::Filename", StringValue(argv[1]));
    Config::SetDefault("ns3::ConfigStore::Mode", StringValue("Load"));
    ConfigStore().ConfigureDefaults();
    std::cout << CreateObject<cognitive::SlicingScenario>()->CreateSetup().cell.band.channels;
}
