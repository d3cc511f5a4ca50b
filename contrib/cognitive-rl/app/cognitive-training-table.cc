// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-training-table.h"

#include "ns3/cognitive-text.h"

#include <ranges>
#include <utility>

namespace ns3::cognitive
{

uint64_t
TrainingTable::ChooseInterval(uint64_t stepCount)
{
    constexpr uint64_t MAX_FULL_ROWS = 20000;
    constexpr uint64_t MAX_AGGREGATED_ROWS = 10000;
    uint64_t interval = 1;
    while (stepCount > MAX_FULL_ROWS && stepCount > MAX_AGGREGATED_ROWS * interval)
    {
        interval *= 10;
    }
    return interval;
}

TrainingTable::TrainingTable(const std::string& path,
                             Row header,
                             uint64_t interval,
                             const nlohmann::json& progress,
                             TensorBoardWriter* tensorBoard)
    : m_header(std::move(header)),
      // A checkpoint without an interval continues with a row per step.
      m_interval(progress.empty()
                     ? interval
                     : std::max<uint64_t>(1, progress.value("log_interval", uint64_t{1}))),
      m_csv(path, m_header, progress.value("log_bytes", uint64_t{0})),
      m_tensorBoard(tensorBoard),
      m_completedSteps(progress.value("done", uint64_t{0})),
      m_lastRow(progress.value("log_row", Row())),
      m_sums(progress.value("log_sums", std::vector<double>())),
      m_stepCounts(progress.value("log_counts", std::vector<double>()))
{
    m_sums.resize(m_header.size());
    m_stepCounts.resize(m_header.size());
    if (m_tensorBoard != nullptr && !progress.empty())
    {
        m_tensorBoard->MarkRestart(m_completedSteps + 1);
    }
}

void
TrainingTable::Add(uint64_t completedSteps, const Row& row)
{
    const uint64_t previousSteps = std::exchange(m_completedSteps, completedSteps);
    const auto stepCount = static_cast<double>(completedSteps - previousSteps);
    for (const auto& [name, text, sum, count] :
         std::views::zip(m_header, row, m_sums, m_stepCounts))
    {
        // Counters keep their last value.
        if (const auto value =
                name == "step" || name == "episode" ? std::nullopt : ParseNumber(text))
        {
            sum += stepCount * *value;
            count += stepCount;
        }
    }
    m_lastRow = row;
    if (completedSteps / m_interval > previousSteps / m_interval)
    {
        WriteRow();
    }
}

void
TrainingTable::WriteRow()
{
    TensorBoardWriter::Scalars scalars;
    for (const auto& [name, text, sum, count] :
         std::views::zip(m_header, m_lastRow, m_sums, m_stepCounts))
    {
        if (count > 0 && m_interval > 1)
        {
            text = FormatFloat(sum / count);
        }
        if (count > 0 && m_tensorBoard != nullptr)
        {
            scalars.emplace_back("train/" + name, sum / count);
        }
        sum = 0;
        count = 0;
    }
    m_csv.Add(std::exchange(m_lastRow, {}));
    if (m_tensorBoard != nullptr)
    {
        m_tensorBoard->Add(m_completedSteps, scalars);
    }
}

void
TrainingTable::SaveProgress(nlohmann::json& progress)
{
    progress.update({{"log_bytes", m_csv.Flush()},
                     {"log_interval", m_interval},
                     {"log_row", m_lastRow},
                     {"log_sums", m_sums},
                     {"log_counts", m_stepCounts}});
}

void
TrainingTable::Close()
{
    if (!m_lastRow.empty())
    {
        WriteRow();
    }
    m_csv.Close();
}

} // namespace ns3::cognitive
