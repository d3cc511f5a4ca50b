// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include <cstdint>

// ns-3.49 moved its own constants to headers that earlier versions lack.

namespace ns3::cognitive
{

constexpr uint16_t ETHERTYPE_OF_IPV4 = 0x0800;
constexpr uint16_t ETHERTYPE_OF_ARP = 0x0806;
constexpr uint8_t IP_PROTOCOL_OF_UDP = 17;
constexpr uint16_t PCAP_LINK_TYPE_RAW_IP = 101;

} // namespace ns3::cognitive
