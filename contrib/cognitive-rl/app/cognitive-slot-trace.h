// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-scenario-registry.h"
#include "ns3/cognitive-table.h"

#include <optional>

namespace ns3::cognitive
{

/// Writes slots.csv: per slot, a row for each SU and IoT node, or one row with the vectors of a
/// scenario that is defined on vectors.
class SlotTrace
{
  public:
    SlotTrace(std::string path, const ScenarioDefinition& definition, const Scenario& scenario);

    void Add(const Episode& episode,
             const Observation& observation,
             const Decision& decision,
             const Outcome& outcome);

    /// @throws Error if any write failed.
    void Close();

  private:
    using Row = std::vector<std::string>;

    void AddLinks(const Row& slot,
                  const Observation& observation,
                  const Decision& decision,
                  const Outcome& outcome);

    std::string m_path;
    const ScenarioDefinition& m_definition;
    const Scenario& m_scenario;
    std::optional<CsvWriter> m_csv;       ///< Opened in the first slot, which gives the columns.
    std::unique_ptr<VectorCodec> m_codec; ///< Only in a scenario that is defined on vectors.
    size_t m_actionCount = 0;
    int64_t m_episodeIndex = 0;
    uint64_t m_slot = 0; ///< Observation::slot is optional in a user's scenario.
};

} // namespace ns3::cognitive
