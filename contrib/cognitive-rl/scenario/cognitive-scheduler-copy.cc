// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-scheduler-copy.h"

#include "ns3/cognitive-attribute-builder.h"

#include <cstdlib>
#include <filesystem>

namespace ns3::cognitive
{

namespace
{

void
CopyPolicy(const LearningScheduler& original, LearningScheduler& copy)
{
    std::string directory = std::filesystem::temp_directory_path() / "cognitive-rl-XXXXXX";
    if (mkdtemp(directory.data()) == nullptr)
    {
        throw Error("{}: cannot create a directory for a copy of the policy", directory);
    }
    const std::shared_ptr<void> remover(nullptr, [&](void*) {
        std::error_code ignored;
        std::filesystem::remove_all(directory, ignored);
    });
    try
    {
        original.Save(directory + "/policy.pt");
    }
    catch (const Error& error)
    {
        throw Error("each further cell needs a copy of a trained or loaded policy: {}",
                    error.what());
    }
    copy.Load(directory + "/policy.pt");
}

} // namespace

Ptr<CellScheduler>
CopyScheduler(const Ptr<CellScheduler>& original)
{
    const auto copy = CreateSubclass<CellScheduler>(original->GetInstanceTypeId());
    if (!original->GetScenarioName().empty())
    {
        copy->SetScenarioName(original->GetScenarioName());
    }
    for (TypeId type = original->GetInstanceTypeId(); type != CellScheduler::GetTypeId();
         type = type.GetParent())
    {
        for (size_t i = 0; i < type.GetAttributeN(); ++i)
        {
            const TypeId::AttributeInformation attribute = type.GetAttribute(i);
            if (const auto value = attribute.checker->Create();
                original->GetAttributeFailSafe(attribute.name, *value))
            {
                copy->SetAttributeFailSafe(attribute.name, *value);
            }
        }
    }
    if (const auto learner = DynamicCast<LearningScheduler>(original))
    {
        CopyPolicy(*learner, dynamic_cast<LearningScheduler&>(*copy));
    }
    return copy;
}

} // namespace ns3::cognitive
