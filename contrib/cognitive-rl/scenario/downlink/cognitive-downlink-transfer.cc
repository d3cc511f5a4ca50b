// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/cognitive-cell-scenario.h"
#include "ns3/cognitive-evaluation-transfer.h"
#include "ns3/cognitive-slicing-results.h"
#include "ns3/cognitive-solver-scheduler.h"

namespace ns3::cognitive
{

namespace
{

void
TransferFlow(FlowStats& flow, ProcessArchive& archive)
{
    archive(flow.sent, flow.delivered, flow.dropped, flow.queued, flow.satisfied, flow.resolved);
    archive(flow.sentBits,
            flow.sentBitsSquared,
            flow.deliveredBits,
            flow.servedBits,
            flow.backloggedS,
            flow.elapsedS);
    flow.delayS.Serialize(archive);
}

/// The report shows a reference's delays and its score, which follow from the SUs and the pairs.
void
TransferDownlinkDetails(const Scenario& scenario, Evaluation& evaluation, ProcessArchive& archive)
{
    if (archive.IsRestoring())
    {
        evaluation.details = DownlinkDetails{
            SlicingMetrics(dynamic_cast<const SlicingScenario&>(scenario).GetSetup()),
            {}};
    }
    else if (DynamicCast<SolverScheduler>(evaluation.scheduler))
    {
        // Summarize adds the solver's bound, which only this process has.
        RunResults results;
        results.level = Level::PACKET;
        results.evaluations = {evaluation};
        scenario.Summarize(results);
        evaluation.metrics = results.evaluations[0].metrics;
    }
    SlicingMetrics& metrics = std::any_cast<DownlinkDetails&>(evaluation.details).metrics;
    size_t suCount = metrics.sus.size();
    size_t uplinkCount = metrics.uplinks.size();
    size_t pairCount = metrics.pairs.size();
    archive(metrics.slots, metrics.hasPackets, metrics.cellScores, suCount, uplinkCount, pairCount);
    metrics.urllcMisses.Serialize(archive);
    metrics.sus.resize(suCount);
    metrics.uplinks.resize(uplinkCount);
    metrics.pairs.resize(pairCount);
    for (auto* links : {&metrics.sus, &metrics.uplinks})
    {
        for (SlicingMetrics::Su& su : *links)
        {
            archive(su.profile, su.slots, su.rateSumBps, su.grantedSlots, su.satisfiedSlots);
            TransferFlow(su.flow, archive);
        }
    }
    for (SlicingMetrics::Pair& pair : metrics.pairs)
    {
        archive(pair.misses, pair.replacements, pair.requestedBytes, pair.backhaulBytes);
        TransferFlow(pair.flow, archive);
    }
}

const EvaluationTransfer DOWNLINK_TRANSFER({SlicingScenario::GetTypeId(),
                                            CellScenario::GetTypeId()},
                                           TransferDownlinkDetails);

} // namespace

} // namespace ns3::cognitive
