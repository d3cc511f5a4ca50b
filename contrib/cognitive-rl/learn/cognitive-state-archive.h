// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include <algorithm>
#include <format>
#include <map>
#include <random>
#include <span>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

namespace ns3::cognitive::learn
{

/**
 * A bidirectional archive of the training state in a checkpoint, as named byte strings.
 *
 * A learner lists its members once, in SerializeState, which both saves and restores. A missing
 * entry or a size mismatch throws std::runtime_error.
 */
class StateArchive
{
  public:
    using Entries = std::map<std::string, std::string>;

    enum class Direction
    {
        SAVE,
        RESTORE
    };

    StateArchive(Entries& entries, Direction direction, std::string prefix = "")
        : m_entries(entries),
          m_direction(direction),
          m_prefix(std::move(prefix))
    {
    }

    bool IsRestoring() const
    {
        return m_direction == Direction::RESTORE;
    }

    /// Returns an archive whose entry names have the prefix "PART.".
    StateArchive GetScope(const std::string& part) const
    {
        return {m_entries, m_direction, m_prefix + part + "."};
    }

    /// Saves or restores a fixed number of values.
    template <typename Number>
    void Serialize(const std::string& name, std::span<Number> values) const
    {
        static_assert(std::is_arithmetic_v<Number>);
        std::string& bytes = GetEntry(name);
        auto* first = reinterpret_cast<char*>(values.data());
        if (!IsRestoring())
        {
            bytes.assign(first, values.size_bytes());
        }
        else if (bytes.size() == values.size_bytes())
        {
            std::ranges::copy(bytes, first);
        }
        else
        {
            throw std::runtime_error(std::format("checkpoint entry '{}' has {} bytes, expected {}",
                                                 m_prefix + name,
                                                 bytes.size(),
                                                 values.size_bytes()));
        }
    }

    template <typename Number>
    void Serialize(const std::string& name, Number& value) const
    {
        Serialize(name, std::span(&value, 1));
    }

    template <typename Number>
    void Serialize(const std::string& name, std::vector<Number>& values) const
    {
        values.resize(IsRestoring() ? GetEntry(name).size() / sizeof(Number) : values.size());
        Serialize(name, std::span(values));
    }

    /// Saves or restores one field of each record. Restoring resizes `records`.
    template <typename Record, typename Number>
    void Serialize(const std::string& name,
                   std::vector<Record>& records,
                   Number Record::* field) const
    {
        std::vector<Number> values(records.size());
        std::ranges::transform(records, values.begin(), field);
        Serialize(name, values);
        records.resize(values.size());
        for (size_t i = 0; i < values.size(); ++i)
        {
            records[i].*field = values[i];
        }
    }

    void Serialize(const std::string& name, std::mt19937_64& random) const
    {
        std::stringstream text(GetEntry(name));
        if (!IsRestoring())
        {
            text << random;
            GetEntry(name) = text.str();
        }
        else if (!(text >> random))
        {
            throw std::runtime_error("checkpoint entry '" + m_prefix + name + "' is malformed");
        }
    }

  private:
    std::string& GetEntry(const std::string& name) const
    {
        if (IsRestoring() && !m_entries.contains(m_prefix + name))
        {
            throw std::runtime_error("the checkpoint has no entry '" + m_prefix + name + "'");
        }
        return m_entries[m_prefix + name];
    }

    Entries& m_entries;
    Direction m_direction;
    std::string m_prefix;
};

} // namespace ns3::cognitive::learn
