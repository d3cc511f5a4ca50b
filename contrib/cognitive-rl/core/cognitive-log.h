// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/log.h"

#include <format>

/// Defines the NS_LOG component "Cognitive<name>". Unlike NS_LOG_COMPONENT_DEFINE, it may appear
/// several times in one translation unit of a unity build.
#define COGNITIVE_LOG_DEFINE(name) static ns3::LogComponent g_log##name("Cognitive" #name, __FILE__)

/// Logs a std::format message to that component at `level` (DEBUG, INFO, ...). Without
/// NS3_LOG_ENABLE it generates no code.
#define COGNITIVE_LOG(name, level, ...)                                                            \
    do                                                                                             \
    {                                                                                              \
        [[maybe_unused]] const ns3::LogComponent& g_log = g_log##name;                             \
        NS_LOG(ns3::LOG_##level, std::format(__VA_ARGS__));                                        \
    } while (false)
