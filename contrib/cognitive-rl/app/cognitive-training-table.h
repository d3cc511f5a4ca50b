// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-table.h"
#include "ns3/cognitive-tensorboard-writer.h"

#include <nlohmann/json.hpp>

namespace ns3::cognitive
{

/// Writes training.csv, where a row has the means of several steps, and the same rows to
/// TensorBoard.
class TrainingTable
{
  public:
    using Row = std::vector<std::string>;

    /// @return The default steps per row: 1 for a short training, and else a power of ten.
    static uint64_t ChooseInterval(uint64_t stepCount);

    /// @param interval The steps per row.
    /// @param progress What SaveProgress has written, or an empty object.
    /// @param tensorBoard May be null.
    TrainingTable(const std::string& path,
                  Row header,
                  uint64_t interval,
                  const nlohmann::json& progress,
                  TensorBoardWriter* tensorBoard);

    /// Adds the values of the steps since the previous call.
    void Add(uint64_t completedSteps, const Row& row);

    /// Syncs the file, and adds the state for resuming to `progress`.
    void SaveProgress(nlohmann::json& progress);

    void Close();

  private:
    void WriteRow();

    Row m_header;
    uint64_t m_interval;
    CsvWriter m_csv;
    TensorBoardWriter* m_tensorBoard;
    uint64_t m_completedSteps;
    // The unfinished row.
    Row m_lastRow;
    std::vector<double> m_sums;
    std::vector<double> m_stepCounts; ///< Per column, without the steps that have no value.
};

} // namespace ns3::cognitive
