// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-trace-split.h"

#include "ns3/double.h"
#include "ns3/type-id.h"

#include <format>

namespace ns3::cognitive
{

namespace
{

double
GetDefaultSplit()
{
    TypeId::AttributeInformation split{};
    TypeId::LookupByName("ns3::cognitive::TraceActivity").LookupAttributeByName("Split", &split);
    return DynamicCast<const DoubleValue>(split.initialValue)->Get();
}

} // namespace

TraceSplit::TraceSplit(uint64_t rows, double trainingRatio)
{
    // The epsilon keeps 0.7 * 2600 from rounding down to 1819.
    const auto count = static_cast<uint64_t>(trainingRatio * static_cast<double>(rows) + 1e-6);
    training = {0, count > 0 ? count : rows};
    evaluation = {count, rows - count};
}

TraceSplit::TraceSplit(uint64_t rows)
    : TraceSplit(rows, GetDefaultSplit())
{
}

TraceCursor
TraceSplit::Start(const Episode& episode,
                  Random random,
                  uint64_t evaluationOffset,
                  uint32_t stepsPerRow) const
{
    return {GetPart(episode),
            episode.IsTraining() ? random.Bits() % (training.count * stepsPerRow)
                                 : evaluationOffset,
            stepsPerRow};
}

std::string
TraceSplit::Describe(const std::string& unit) const
{
    if (evaluation.first == 0)
    {
        return std::format("Training and evaluation both use all {}, cyclically.", unit);
    }
    return std::format("Training uses {} 1 to {}, and the evaluation {} to {}. Each part is "
                       "replayed cyclically.",
                       unit,
                       training.count,
                       evaluation.first + 1,
                       evaluation.first + evaluation.count);
}

} // namespace ns3::cognitive
