// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-queue-case.h"

namespace ns3::cognitive
{

/// One case, or all model variants in order, each at the same loads.
using QueueResults = std::vector<QueueResult>;

/// @return For display: the delays of a single case, or those of each variant at load 0.6.
Table TabulateQueueOverview(const QueueResults& results);
/// @return Sentences that interpret the overview.
std::vector<std::string> DescribeFindings(const QueueResults& results);

/// @return One row per case, for queue.csv.
Table TabulateQueueCases(const QueueResults& results);

/// @return The result keys of summary.json.
nlohmann::ordered_json SummarizeQueueResults(const QueueResults& results);

/// Writes report.html. `config` lists the run's settings.
void WriteQueueReport(const QueueResults& results, const Table& config, const std::string& path);

} // namespace ns3::cognitive
