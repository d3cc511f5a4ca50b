// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "cognitive-access-setup.h"

#include "ns3/cognitive-html-report.h"
#include "ns3/cognitive-run-results.h"

namespace ns3::cognitive
{

/// A row per slot: the team reward, the loss and the exploration.
std::unique_ptr<TrainingLog> CreateAccessTrainingLog(uint64_t slotCount);

/// Adds the notes, the exact optimum or the best fixed channel, pairs.csv and channels.csv.
void SummarizeAccess(const AccessSetup& setup, RunResults& results);

void AddAccessReportSections(const RunResults& results, HtmlReport& report);

} // namespace ns3::cognitive
