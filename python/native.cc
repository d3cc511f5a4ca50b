// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/cognitive-attribute-builder.h"
#include "ns3/cognitive-error.h"
#include "ns3/cognitive-process.h"
#include "ns3/cognitive-registry.h"
#include "ns3/cognitive-scenario-registry.h"
#include "ns3/cognitive-subcommands.h"
#include "ns3/cognitive-vector-environment.h"
#include "ns3/config.h"

#include <mutex>
#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>
#include <ranges>

namespace py = pybind11;
using ns3::cognitive::Environment;

namespace
{

using namespace ns3::cognitive;
using FloatArray = py::array_t<float, py::array::c_style | py::array::forcecast>;

template <typename Number, typename Values>
py::array_t<Number>
CopyToArray(const Values& values)
{
    py::array_t<Number> array(std::ssize(values));
    std::ranges::copy(values, array.mutable_data());
    return array;
}

std::span<const float>
ViewArray(const FloatArray& array)
{
    return {array.data(), static_cast<size_t>(array.size())};
}

/// A VectorEnvironment that releases the GIL while it runs.
class PythonVectorEnvironment
{
  public:
    PythonVectorEnvironment(const Environment& prototype, size_t count, size_t threadCount)
        : m_environments(prototype, count, threadCount > 0 ? threadCount : CountUsableCores())
    {
    }

    /// Restarts the environments with these indices, at these runs.
    void Reset(const std::map<size_t, uint64_t>& runs)
    {
        const auto lock = Lock();
        const py::gil_scoped_release release;
        m_environments.Reset(runs);
    }

    /// @return The rewards, whether each episode has ended, and a row of values per metric.
    py::tuple Step(const FloatArray& actions)
    {
        const auto lock = Lock();
        {
            const py::gil_scoped_release release;
            m_environments.Step(ViewArray(actions));
        }
        const size_t count = m_environments.GetSize();
        py::array_t<bool> hasEnded(static_cast<py::ssize_t>(count));
        py::array_t<double> metrics({m_environments.GetSpaces().metricNames.size(), count});
        double* values = metrics.mutable_data();
        std::fill_n(values, metrics.size(), 0);
        for (size_t index = 0; index < count; ++index)
        {
            const Environment& environment = m_environments.GetEnvironment(index);
            hasEnded.mutable_data()[index] = environment.HasEnded();
            for (const auto& [metric, value] : std::views::enumerate(environment.GetMetrics()))
            {
                values[metric * count + index] = value;
            }
        }
        return py::make_tuple(CopyToArray<double>(m_environments.GetRewards()), hasEnded, metrics);
    }

    py::array_t<float> CopyObservations()
    {
        const auto lock = Lock();
        return CopyToArray<float>(m_environments.GetObservations());
    }

    py::array_t<bool> CopyMasks()
    {
        const auto lock = Lock();
        return CopyToArray<bool>(m_environments.GetMasks());
    }

    std::map<std::string, double> GetResults(size_t index)
    {
        const auto lock = Lock();
        return m_environments.GetEnvironment(index).GetResults();
    }

  private:
    /// Waiting could deadlock, since the owner needs the GIL to finish.
    std::unique_lock<std::mutex> Lock()
    {
        std::unique_lock lock(m_mutex, std::try_to_lock);
        if (!lock)
        {
            throw Error("another thread is using this vector environment");
        }
        return lock;
    }

    VectorEnvironment m_environments;
    std::mutex m_mutex;
};

/// The arguments of the running `evaluate`.
struct PythonPolicy
{
    std::string scenario;
    SpaceOptions options;
    /// Takes the observation, the masks and whether an episode starts, and returns the action.
    py::function act;
};

const PythonPolicy* g_pythonPolicy = nullptr;

/// `python`: calls g_pythonPolicy.
class PythonScheduler : public CellScheduler
{
  public:
    static ns3::TypeId GetTypeId()
    {
        static ns3::TypeId tid = MakeTypeId<PythonScheduler, CellScheduler>("PythonScheduler");
        return tid;
    }

    void StartEpisode() override
    {
        m_isFirstSlot = true;
    }

    Decision Decide(const Observation& observation) override
    {
        if (!m_codec)
        {
            m_codec.emplace(g_pythonPolicy->scenario, g_pythonPolicy->options, observation);
        }
        if (m_isFirstSlot)
        {
            m_codec->StartEpisode();
        }
        m_codec->Encode(observation);
        const FloatArray actions(g_pythonPolicy->act(CopyToArray<float>(m_codec->GetValues()),
                                                     CopyToArray<bool>(m_codec->GetMasks()),
                                                     std::exchange(m_isFirstSlot, false)));
        return m_codec->Decode(observation, ViewArray(actions));
    }

  private:
    std::optional<SpaceCodec> m_codec;
    bool m_isFirstSlot = true;
};

const SchedulerName PYTHON_NAME(ANY_SCENARIO, "python", PythonScheduler::GetTypeId());

/// Runs the scenario's command with the scheduler `python`.
void
EvaluatePythonPolicy(const py::function& act,
                     const std::string& scenario,
                     const SpaceOptions& options,
                     const std::vector<std::string>& arguments)
{
    if (g_pythonPolicy != nullptr)
    {
        throw Error("evaluate is running already, and ns-3's attribute defaults are global");
    }
    const PythonPolicy policy{scenario, options, act};
    const std::shared_ptr<const PythonPolicy> cleanup(g_pythonPolicy = &policy,
                                                      [](const auto* /*policy*/) {
                                                          g_pythonPolicy = nullptr;
                                                          ns3::Config::Reset();
                                                      });
    std::vector<std::string> texts{"evaluate"};
    texts.append_range(arguments);
    texts.emplace_back("--scheduler=python");
    auto argv = texts | std::views::transform([](std::string& text) { return text.data(); }) |
                std::ranges::to<std::vector>();
    RunScenarioCommand(static_cast<int>(argv.size()), argv.data(), scenario, {});
}

} // namespace

void BindParallel(py::module_& module);

PYBIND11_MODULE(_native, module)
{
    py::register_exception<ns3::cognitive::Error>(module, "Error", PyExc_ValueError);
    module.def("list_scenarios", [] {
        return ns3::cognitive::GetScenarios() | std::views::keys | std::ranges::to<std::vector>();
    });
    module.def("describe_scenario", [](const std::string& name) {
        return std::pair(GetScenario(name).type.GetName(), GetScenario(name).isEpisodic);
    });
    module.def("evaluate", &EvaluatePythonPolicy);
    py::class_<SpaceOptions>(module, "SpaceOptions")
        .def(py::init([](const std::string& mode, bool hasCacheActions) {
            return SpaceOptions{ParseActionMode(mode), hasCacheActions};
        }))
        .def_property_readonly("codes", [](const SpaceOptions& options) {
            return std::vector{std::to_underlying(options.mode), options.hasCacheActions ? 1 : 0};
        });
    py::class_<Environment>(module, "Environment")
        .def(py::init([](const std::string& scenario,
                         bool packets,
                         bool queues,
                         uint64_t slots,
                         const std::map<std::string, std::string>& attributes,
                         const SpaceOptions& spaces) {
            return std::make_unique<Environment>(
                Environment::Settings{scenario, packets, queues, slots, attributes, spaces, true});
        }))
        .def_property_readonly("observation_names", &Environment::GetObservationNames)
        .def_property_readonly("action_names", &Environment::GetActionNames)
        .def_property_readonly(
            "choice_counts",
            [](const Environment& environment) { return environment.GetSpaces().choiceCounts; })
        .def_property_readonly(
            "metric_names",
            [](const Environment& environment) { return environment.GetSpaces().metricNames; })
        .def_property_readonly("observation_limit",
                               [](const Environment&) { return VectorCodec::LIMIT; })
        .def_property_readonly("is_episodic", &Environment::IsEpisodic)
        .def("reset",
             [](Environment& environment, uint64_t run) {
                 environment.Reset(run);
                 return CopyToArray<float>(environment.GetObservation());
             })
        .def("step",
             [](Environment& environment, const FloatArray& action) {
                 const double reward = environment.Step(ViewArray(action));
                 return py::make_tuple(CopyToArray<float>(environment.GetObservation()),
                                       reward,
                                       environment.HasEnded(),
                                       environment.GetMetrics());
             })
        .def("copy_masks",
             [](const Environment& environment) {
                 return CopyToArray<bool>(environment.GetMasks());
             })
        .def("results", &Environment::GetResults)
        .def("close", &Environment::Close);
    py::class_<PythonVectorEnvironment>(module, "VectorEnvironment")
        .def(py::init<const Environment&, size_t, size_t>())
        .def("reset", &PythonVectorEnvironment::Reset)
        .def("step", &PythonVectorEnvironment::Step)
        .def("copy_observations", &PythonVectorEnvironment::CopyObservations)
        .def("copy_masks", &PythonVectorEnvironment::CopyMasks)
        .def("results", &PythonVectorEnvironment::GetResults);
    BindParallel(module);
}
