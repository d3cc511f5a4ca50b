// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include <format>
#include <stdexcept>
#include <string>

namespace ns3::cognitive
{

/// Invalid input or usage. The message is one line, and names the option, file or call.
class Error : public std::runtime_error
{
  public:
    explicit Error(const std::string& message)
        : std::runtime_error(message)
    {
    }

    template <typename First, typename... Rest>
    Error(std::format_string<First, Rest...> format, First&& first, Rest&&... rest)
        : std::runtime_error(
              std::format(format, std::forward<First>(first), std::forward<Rest>(rest)...))
    {
    }
};

} // namespace ns3::cognitive
