// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-policy-scheduler.h"

#include "ns3/cognitive-attribute-builder.h"
#include "ns3/cognitive-attribute-usage.h"
#include "ns3/cognitive-learn-runtime.h"
#include "ns3/cognitive-output-file.h"
#include "ns3/cognitive-registry.h"
#include "ns3/log.h"

#include <algorithm>

namespace ns3::cognitive
{

NS_LOG_COMPONENT_DEFINE("CognitivePolicyScheduler");
NS_OBJECT_ENSURE_REGISTERED(PolicyScheduler);

namespace
{

/// Calls `function`, and prefixes the message of any std::runtime_error with `path`.
template <typename Function>
auto
CallWithPathInErrors(const std::string& path, Function function)
{
    try
    {
        return function();
    }
    catch (const std::runtime_error& error)
    {
        throw Error("{}: {}", path, error.what());
    }
}

learn::Policy
ReadPolicyFor(const std::string& path, const std::string& scenario)
{
    learn::Policy policy = CallWithPathInErrors(path, [&] { return learn::ReadPolicy(path); });
    if (policy.scenario != scenario)
    {
        throw Error("{}: a policy for the scenario {}, not for {}",
                    path,
                    policy.scenario,
                    scenario);
    }
    return policy;
}

void
WritePolicy(const learn::Policy& policy, const std::string& path)
{
    NS_LOG_INFO("Writing " << path);
    WriteFileAtomically(path,
                        CallWithPathInErrors(path, [&] { return learn::SerializePolicy(policy); }));
}

/// Registers the backend when this library is loaded.
const bool BACKEND_REGISTERED = [] {
    LearningBackend::Get() = {[](const std::string& path, const std::string& scenario) {
                                  return ReadPolicyFor(path, scenario).architecture;
                              },
                              [](uint32_t threads, const std::string& device, bool bf16) {
                                  learn::SetRuntime({threads, device, bf16});
                              },
                              learn::DescribeEngine()};
    learn::SetRuntime({});
    return true;
}();

void
CheckFeatures(const std::string& source,
              const std::vector<std::string>& saved,
              const std::vector<std::string>& current)
{
    const auto [savedName, currentName] = std::ranges::mismatch(saved, current);
    if (savedName != saved.end() || currentName != current.end())
    {
        throw Error("{}: trained with other features or another size of scenario (input {} was "
                    "'{}' and is now '{}')",
                    source,
                    savedName - saved.begin() + 1,
                    savedName != saved.end() ? *savedName : "absent",
                    currentName != current.end() ? *currentName : "absent");
    }
}

} // namespace

TypeId
PolicyScheduler::GetTypeId()
{
    static TypeId tid = MakeTypeId<PolicyScheduler, LearningScheduler>("PolicyScheduler");
    return tid;
}

PolicyScheduler::PolicyScheduler(std::string scenario)
    : m_scenario(std::move(scenario))
{
}

void
PolicyScheduler::DeclareUsage(AttributeUsage& usage, bool trains) const
{
    usage.Add(GetInstanceTypeId())
        .OverrideIf(m_loaded.has_value(),
                    {"HiddenUnits"},
                    "the policy file gives the network sizes")
        .IgnoreAllExcept(!trains,
                         {"Features", "PairFeatures", "HideClock", "PcrFloor"},
                         "this run does not train");
}

void
PolicyScheduler::Prepare(const Observation& observation)
{
    if (m_prepared)
    {
        return;
    }
    if ((observation.cell.scenario == SWIPT) != (m_scenario == SWIPT) ||
        (m_scenario == CELL && !observation.hasQueues))
    {
        throw Error("{} runs only in the scenario {}", GetSchedulerName(this), m_scenario);
    }
    const std::vector<std::string> names = GetFeatureNames(observation);
    if (m_built || m_loaded)
    {
        CheckFeatures(m_source, m_featureNames, names);
    }
    else if (!m_mayStartUntrained)
    {
        throw Error("{} has no policy yet: train it, or load one", GetSchedulerName(this));
    }
    if (!m_built)
    {
        NS_LOG_INFO("Building " << GetSchedulerName(this) << " with " << names.size()
                                << " features");
        CallWithPathInErrors(m_source, [&] {
            const Random unused = GetRandom();
            Build(observation, m_loaded ? &*m_loaded : nullptr);
            if (!m_checkpointState.empty())
            {
                // An uninterrupted run drew the learners' seeds in an earlier episode.
                GetRandom() = unused;
                SerializeAllState({m_checkpointState, StateArchive::Direction::RESTORE});
                m_checkpointState.clear();
            }
        });
    }
    m_loaded.reset();
    m_featureNames = names;
    m_built = true;
    m_prepared = true;
}

void
PolicyScheduler::TrainFor(uint64_t slots)
{
    NS_LOG_FUNCTION(this << slots);
    m_mayStartUntrained = true;
    m_slotsToTrain = slots;
    m_slotsTrained = 0;
}

void
PolicyScheduler::FinishTrainingSlot(const TrainingStep& step)
{
    NS_LOG_DEBUG("Slot " << m_slotsTrained << ": reward " << step.reward << ", loss " << step.loss);
    m_lastStep = step;
    ++m_slotsTrained;
}

PolicyScheduler::Policy
PolicyScheduler::Export(const std::string& path) const
{
    if (!m_built && !m_loaded)
    {
        throw Error("{}: there is no policy to save yet", path);
    }
    Policy policy =
        m_loaded.value_or(Policy{m_scenario, GetSchedulerName(this), m_featureNames, {}, {}});
    if (m_built)
    {
        SaveLearners(policy);
    }
    policy.trainingSettings = GetTrainingSettings();
    return policy;
}

void
PolicyScheduler::Save(const std::string& path) const
{
    WritePolicy(Export(path), path);
}

void
PolicyScheduler::SerializeAllState(const StateArchive& archive)
{
    archive.Serialize("slots_trained", m_slotsTrained);
    SerializeState(archive);
}

void
PolicyScheduler::SaveCheckpoint(const std::string& path, const std::string& progress)
{
    Policy policy = Export(path);
    policy.state["progress"] = progress;
    SerializeAllState({policy.state, StateArchive::Direction::SAVE});
    WritePolicy(policy, path);
}

void
PolicyScheduler::Load(const std::string& path)
{
    LoadCheckpoint(path);
    m_checkpointState.clear();
}

std::string
PolicyScheduler::LoadCheckpoint(const std::string& path)
{
    NS_LOG_INFO("Reading " << path);
    Policy policy = ReadPolicyFor(path, m_scenario);
    if (policy.architecture != GetSchedulerName(this))
    {
        throw Error("{}: a policy for {}, not for {}",
                    path,
                    policy.architecture,
                    GetSchedulerName(this));
    }
    m_featureNames = policy.features;
    SetTrainingSettings(policy.trainingSettings);
    m_loaded = std::move(policy);
    m_source = path;
    m_built = false;
    m_prepared = false;
    m_checkpointState = std::exchange(m_loaded->state, {});
    return m_checkpointState["progress"];
}

} // namespace ns3::cognitive
