// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-run-results.h"
#include "ns3/cognitive-scenario.h"

#include <functional>
#include <string>
#include <type_traits>
#include <vector>

namespace ns3::cognitive
{

/// Copies values to bytes and back, between a process and its forked child.
class ProcessArchive
{
  public:
    /// An archive that saves.
    ProcessArchive() = default;

    /// An archive that restores.
    explicit ProcessArchive(std::string bytes)
        : m_bytes(std::move(bytes)),
          m_isRestoring(true)
    {
    }

    bool IsRestoring() const
    {
        return m_isRestoring;
    }

    const std::string& GetBytes() const
    {
        return m_bytes;
    }

    /// Saves or restores trivially copyable values, and vectors of them.
    void operator()(auto&... values)
    {
        (Copy(values), ...);
    }

  private:
    template <typename Value>
    void Copy(std::vector<Value>& values)
    {
        size_t size = values.size();
        Copy(size);
        values.resize(size);
        for (Value& value : values)
        {
            Copy(value);
        }
    }

    template <typename Value>
        requires std::is_trivially_copyable_v<Value>
    void Copy(Value& value)
    {
        if (m_isRestoring)
        {
            m_offset += m_bytes.copy(reinterpret_cast<char*>(&value), sizeof value, m_offset);
        }
        else
        {
            m_bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
        }
    }

    std::string m_bytes;
    size_t m_offset = 0;
    bool m_isRestoring = false;
};

/// Lets the packet-level references of Scenario classes run in child processes, beside the main
/// scheduler. Define one at namespace scope.
struct EvaluationTransfer
{
    /// Saves or restores the part of Evaluation::details that the report needs of a reference. The
    /// metrics are copied afterwards, and a restored Evaluation has no scheduler.
    using Function = std::function<void(const Scenario&, Evaluation&, ProcessArchive&)>;

    EvaluationTransfer(const std::vector<TypeId>& types, const Function& function);

    static bool IsRegistered(const Scenario& scenario);

    /// Saves or restores the details and the metrics.
    static void Serialize(const Scenario& scenario,
                          Evaluation& evaluation,
                          ProcessArchive& archive);
};

} // namespace ns3::cognitive
