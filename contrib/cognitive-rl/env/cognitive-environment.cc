// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-environment.h"

#include "ns3/cognitive-attribute-text.h"
#include "ns3/cognitive-registry.h"
#include "ns3/cognitive-scenario-registry.h"

#include <ranges>
#include <utility>

namespace ns3::cognitive
{

namespace
{

bool g_simulatorInUse = false;

/// Attribute defaults that are restored at the end of the scope.
class ScopedDefaults
{
  public:
    ScopedDefaults() = default;
    ScopedDefaults(const ScopedDefaults&) = delete;
    ScopedDefaults& operator=(const ScopedDefaults&) = delete;

    ~ScopedDefaults()
    {
        for (const auto& restore : m_restorers | std::views::reverse)
        {
            restore();
        }
    }

    void Set(const std::string& name, const std::string& text)
    {
        try
        {
            m_restorers.push_back(SaveDefault(name));
            SetDefaultFromText(name, text);
        }
        catch (const Error& error)
        {
            throw Error("{}={}: {}", name, text, error.what());
        }
    }

  private:
    std::vector<std::function<void()>> m_restorers;
};

} // namespace

Environment::Environment(Settings settings)
    : m_settings(std::move(settings)),
      m_isEpisodic(GetScenario(m_settings.scenario).isEpisodic)
{
    StartEpisode(1, Level::SLOT);
    Close();
}

Environment::Environment(const std::string& name,
                         const Scenario& scenario,
                         const RunConfig& config,
                         const SpaceOptions& spaces)
    : m_settings{.scenario = name, .spaces = spaces},
      m_isEpisodic(GetScenario(name).isEpisodic)
{
    const Ns3Lock lock;
    m_scenario = Ptr<const Scenario>(&scenario);
    RunConfig extended = config;
    // A truncated episode ends with the observation of one more slot.
    extended.stepCount += m_isEpisodic ? 0 : 1;
    m_simulation = CreateSimulation(scenario, extended);
}

Environment::Environment(const Environment& other)
    : m_settings(other.m_settings),
      m_isEpisodic(other.m_isEpisodic),
      m_scenario(other.m_scenario),
      m_codec(other.m_codec),
      m_metrics(other.m_metrics),
      m_episode(other.m_episode),
      m_slotsLeft(other.m_slotsLeft)
{
    if (other.m_simulation)
    {
        m_simulation = other.m_simulation->Clone();
        m_observation = other.m_observation == nullptr
                            ? nullptr
                            : &m_copiedObservation.emplace(*other.m_observation);
    }
}

Environment::~Environment()
{
    Close();
}

void
Environment::Close()
{
    m_simulation.reset();
    m_slotsLeft = 0;
    if (std::exchange(m_ownsSimulator, false))
    {
        g_simulatorInUse = false;
    }
}

void
Environment::StartEpisode(uint64_t run, Level level)
{
    const auto startFirstEpisode = [&] {
        Reset({{}, m_isEpisodic ? m_scenario->GetSlotsPerStep() : m_settings.slots});
    };
    {
        // Attribute defaults are global, and the scenario's parts read them as they are created.
        const Ns3Lock lock;
        const ScenarioDefinition& definition = GetScenario(m_settings.scenario);
        ScopedDefaults defaults;
        defaults.Set("RngRun", std::to_string(run));
        for (const auto& [name, text] : m_settings.attributes)
        {
            defaults.Set(name.contains("::") ? name : definition.type.GetName() + "::" + name,
                         text);
        }
        const Ptr<Scenario> scenario = CreateSubclass<Scenario>(definition.type);
        scenario->SetSeed(Seed::GetGlobal());
        scenario->Load();
        m_scenario = scenario;
        // A truncated episode ends with the observation of one more slot.
        m_simulation =
            CreateSimulation(*scenario,
                             {level, m_isEpisodic ? 1 : m_settings.slots + 1, m_settings.queues});
        if (level == Level::PACKET || !m_settings.attributes.empty() ||
            !definition.resetsConcurrently)
        {
            startFirstEpisode();
            return;
        }
    }
    // This takes most of the time, so other environments may reset meanwhile.
    startFirstEpisode();
}

void
Environment::Reset(const EpisodePlan& plan)
{
    if (!m_simulation)
    {
        throw Error("the environment is closed: reset it with a run number first");
    }
    m_simulation->Reset(plan.episode);
    m_observation = &m_simulation->Observe();
    if (!m_codec)
    {
        m_codec.emplace(m_settings.scenario, m_settings.spaces, *m_observation);
    }
    m_codec->StartEpisode();
    m_codec->Encode(*m_observation);
    m_episode = plan.episode;
    m_slotsLeft = plan.slotCount;
}

void
Environment::Reset(uint64_t run)
{
    Close();
    if (m_settings.packets && std::exchange(g_simulatorInUse, true))
    {
        throw Error(
            "a packet-level environment is running already, and ns-3 has one simulator per "
            "process: close it, give each its own process (SubprocVecEnv), or use the slot level");
    }
    m_ownsSimulator = m_settings.packets;
    StartEpisode(run, m_settings.packets ? Level::PACKET : Level::SLOT);
}

void
Environment::CheckActions(std::span<const float> actions) const
{
    if (HasEnded())
    {
        throw Error("no episode is running: call reset first");
    }
    m_codec->CheckActions(actions);
}

double
Environment::Step(std::span<const float> actions, const SlotListener& listener)
{
    if (HasEnded())
    {
        CheckActions(actions);
    }
    const Outcome& outcome = m_simulation->Step(m_codec->Decode(*m_observation, actions));
    const double reward = m_scenario->GetReward(*m_observation, outcome);
    if (m_settings.hasMetrics)
    {
        m_codec->ComputeMetrics(*m_observation, outcome, m_metrics);
    }
    if (listener)
    {
        listener(m_episode, *m_observation, outcome);
    }
    if (--m_slotsLeft > 0 || !m_isEpisodic)
    {
        m_observation = &m_simulation->Observe();
        m_codec->Encode(*m_observation);
    }
    return reward;
}

std::map<std::string, double>
Environment::GetResults() const
{
    Evaluation evaluation;
    if (m_simulation)
    {
        m_simulation->Evaluate(evaluation);
    }
    std::map<std::string, double> results;
    for (const auto& [key, value] : evaluation.metrics.items())
    {
        if (value.is_number())
        {
            results[key] = value;
        }
    }
    return results;
}

} // namespace ns3::cognitive
