// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-evaluation-transfer.h"

#include <map>

namespace ns3::cognitive
{

namespace
{

std::map<TypeId, EvaluationTransfer::Function>&
GetEvaluationTransfers()
{
    static std::map<TypeId, EvaluationTransfer::Function> transfers;
    return transfers;
}

} // namespace

EvaluationTransfer::EvaluationTransfer(const std::vector<TypeId>& types, const Function& function)
{
    for (const TypeId& type : types)
    {
        GetEvaluationTransfers()[type] = function;
    }
}

bool
EvaluationTransfer::IsRegistered(const Scenario& scenario)
{
    return GetEvaluationTransfers().contains(scenario.GetInstanceTypeId());
}

void
EvaluationTransfer::Serialize(const Scenario& scenario,
                              Evaluation& evaluation,
                              ProcessArchive& archive)
{
    GetEvaluationTransfers().at(scenario.GetInstanceTypeId())(scenario, evaluation, archive);
    // Unlike JSON text, MessagePack keeps NaN.
    std::vector<uint8_t> metrics = nlohmann::ordered_json::to_msgpack(evaluation.metrics);
    archive(metrics);
    evaluation.metrics = nlohmann::ordered_json::from_msgpack(metrics);
}

} // namespace ns3::cognitive
