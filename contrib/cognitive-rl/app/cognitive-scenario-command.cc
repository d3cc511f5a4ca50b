// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/cognitive-checkpointed-training.h"
#include "ns3/cognitive-command.h"
#include "ns3/cognitive-html-report.h"
#include "ns3/cognitive-packet-run.h"
#include "ns3/cognitive-parallel-evaluation.h"
#include "ns3/cognitive-process.h"
#include "ns3/cognitive-registry.h"
#include "ns3/cognitive-scenario-registry.h"
#include "ns3/cognitive-slot-trace.h"
#include "ns3/cognitive-subcommands.h"
#include "ns3/cognitive-training-settings.h"
#include "ns3/cognitive-training-table.h"

#include <boost/algorithm/string/join.hpp>
#include <iostream>
#include <span>
#include <sstream>

namespace ns3::cognitive
{

namespace
{

/// The command of any registered scenario: it trains the scheduler if that learns, and evaluates it
/// beside the references.
class ScenarioCommand : public Command
{
  public:
    explicit ScenarioCommand(const std::string& scenario)
        : Command(scenario,
                  std::format("Trains a scheduler for {}, and evaluates it beside {}.",
                              GetScenario(scenario).description,
                              boost::join(GetScenario(scenario).references, ", "))),
          m_definition(GetScenario(scenario)),
          m_schedulerName(m_definition.defaultScheduler),
          m_threads(std::min(CountUsableCores(), MAX_THREADS))
    {
        constexpr uint64_t MAX_STEPS = 1'000'000'000;
        const std::string unit = m_definition.isEpisodic ? "episodes" : "slots";
        const auto levels = HasPacketLevel(m_definition.type)
                                ? std::vector<std::string>{"slot", "packet"}
                                : std::vector<std::string>{"slot"};
        m_level = levels.back();
        m_options.AddRepeat(m_name);
        AddResume();
        m_options.AddDouble("checkpointSeconds",
                            "Time in s between training checkpoints",
                            m_checkpointSeconds,
                            0,
                            1e6);
        m_options.AddString("scheduler",
                            "Scheduler: " + ListSchedulers(m_name) + ", or a TypeId",
                            m_schedulerName);
        m_options.AddChoice("level", "Simulation level of the evaluation", m_level, levels);
        m_options.AddChoice("trainLevel", "Simulation level of the training", m_trainLevel, levels);
        m_options.AddInteger("train",
                             "Number of training " + unit + "; the default depends on the learner",
                             m_train,
                             0,
                             MAX_STEPS);
        m_options.AddInteger("eval",
                             "Number of evaluation " + unit +
                                 "; the default depends on the scenario",
                             m_eval,
                             1,
                             MAX_STEPS);
        m_options.AddString("policy",
                            "Policy file to load; it is trained further only with --train",
                            m_policy);
        m_options.AddBool("references", "Also evaluate the reference schedulers", m_references);
        m_options.AddBool("pcap", "Write PCAP files", m_pcap);
        m_options.AddBool("slotTrace",
                          "Write each slot of the evaluation to slots.csv",
                          m_slotTrace);
        m_options.AddBool("tensorboard",
                          "Write TensorBoard event files to tensorboard/",
                          m_tensorboard);
        m_options.AddInteger("logInterval",
                             "Training " + unit +
                                 " per row of training.csv; 0 chooses it by --train",
                             m_logInterval,
                             0,
                             MAX_STEPS);
        m_options.AddInteger("threads",
                             "Maximum number of threads and processes; results do not depend on it",
                             m_threads,
                             1,
                             MAX_THREADS);
        m_options.AddChoice("precision",
                            "Precision of a learner's large matrix products",
                            m_precision,
                            {"fp32", "bf16"});
        m_options.AddChoice("device", "Device for a learner's networks", m_device, {"cpu", "cuda"});
        AddAttributeOptions();
    }

  private:
    void Prepare() override
    {
        if (m_pcap && m_level != "packet")
        {
            throw Error("--pcap needs --level=packet: the slot level has no packets");
        }
        m_scenario = CreateSubclass<Scenario>(m_definition.type);
        m_scenario->Load();
        m_eval = m_eval > 0 ? m_eval : m_scenario->GetDefaultSteps(GetConfig(m_level, 0).level);
        PrepareScheduler();
        PrepareReferences();

        m_options.IgnoreIf(!m_learner,
                           {"precision", "device"},
                           m_schedulerName + " does not learn");
        m_options.IgnoreIf(!m_learner && m_train > 0,
                           {"train"},
                           m_schedulerName + " does not learn");
        if (m_learner && m_policy.empty() && !m_options.WasGiven("train"))
        {
            const TrainingPlan plan = m_learner->GetTrainingPlan(GetConfig(m_trainLevel, 0).queues);
            // A generic learner leaves the episode length to the scenario.
            const uint64_t episodeSlots =
                plan.episodeSlots > 0 ? plan.episodeSlots : m_scenario->GetSlotsPerStep();
            m_train = m_definition.isEpisodic ? plan.slots / episodeSlots : plan.slots;
        }
        else if (!m_learner || !m_options.WasGiven("train"))
        {
            m_train = 0;
        }
        m_options.IgnoreIf(m_train == 0,
                           {"trainLevel", "checkpointSeconds", "logInterval"},
                           "this run does not train");
    }

    void DeclareUsage(AttributeUsage& usage) const override
    {
        usage.AddGlobals({"RngSeed", "RngRun"});
        m_scenario->DeclareUsage(usage, GetConfig(m_level, m_eval));
        if (m_train > 0)
        {
            RunConfig training = GetConfig(m_trainLevel, m_train);
            training.learner = PeekPointer(m_learner);
            m_scenario->DeclareUsage(usage, training);
        }
        if (m_level == "packet" || (m_train > 0 && m_trainLevel == "packet"))
        {
            PacketRun::DeclareUsage(usage, m_pcap);
        }
        m_scheduler->DeclareUsage(usage, m_train > 0);
        usage.IgnoreIf(m_trainLevel == "packet",
                       {"OtherCellShare"},
                       "packet-level training uses one layout");
        for (const Reference& run : m_referenceRuns)
        {
            run.scheduler->DeclareUsage(usage, false);
        }
    }

    nlohmann::ordered_json Execute(const OutputDirectory& directory) override
    {
        constexpr double MIN_REPORT_BYTES = 1e5;
        constexpr double MIN_ROW_BYTES = 30;
        const uint64_t rowCount =
            m_train / GetLogInterval() + (m_slotTrace ? m_eval * m_scenario->GetSlotsPerStep() : 0);
        directory.RequireSpace(
            MIN_REPORT_BYTES + MIN_ROW_BYTES * static_cast<double>(rowCount) +
            (m_pcap ? m_scenario->EstimatePcapBytes() * static_cast<double>(m_eval) : 0));
        OpenTensorBoard(directory);
        m_results.metrics = m_definition.metrics;
        m_results.level = GetConfig(m_level, m_eval).level;
        if (m_train > 0)
        {
            Train(directory);
        }
        else if (m_learner)
        {
            m_learner->TrainFor(0);
            m_results.notes.push_back(
                m_policy.empty()
                    ? "With --train=0 and no --policy, the policy is untrained."
                    : DescribeSettingChanges(m_learner->GetTrainingSettings(), m_options));
            std::erase(m_results.notes, "");
        }
        m_scheduler->ResetDecisionTimer();
        Evaluate(directory);
        if (m_learner && m_train == 0)
        {
            m_learner->Save(directory.GetStagingPath("policy.pt"));
        }

        m_scenario->Summarize(m_results);
        for (const auto& [name, table] : m_results.tables)
        {
            table.WriteCsv(directory.GetStagingPath(name));
        }
        m_results.findings.insert_range(m_results.findings.begin(), m_results.notes);
        WriteReport(directory.GetStagingPath("report.html"));
        nlohmann::ordered_json summary{{"scheduler", m_schedulerName},
                                       {"is_reference", m_results.isReference}};
        summary.update(m_results.ToJson());
        summary["decision_us"] = 1e6 * m_scheduler->ResetDecisionTimer();
        return summary;
    }

    void PrintResults(std::ostream& out) const override
    {
        PrintComparison(out, m_results.TabulateComparison(), m_results.findings);
    }

    void AddAttributeOptions()
    {
        std::istringstream entries(m_definition.options);
        for (std::string entry; entries >> entry;)
        {
            const size_t start = entry.find('=') + 1;
            const size_t split = entry.rfind("::");
            const bool hasClass = split != std::string::npos;
            TypeId type = m_definition.type;
            // A learner's class is absent if LibTorch is not loaded.
            if (hasClass && !TypeId::LookupByNameFailSafe("ns3::cognitive::" +
                                                              entry.substr(start, split - start),
                                                          &type))
            {
                continue;
            }
            const std::string pattern = entry.substr(hasClass ? split + 2 : start);
            for (size_t i = 0; i < type.GetAttributeN(); ++i)
            {
                if (std::string name = type.GetAttribute(i).name; pattern == "*" || pattern == name)
                {
                    name[0] = static_cast<char>(std::tolower(name[0]));
                    m_options.AddAttribute(start > 0 ? entry.substr(0, start - 1) : name,
                                           type.GetAttributeFullName(i));
                }
            }
        }
    }

    void PrepareScheduler()
    {
        if (LearningBackend::Get().configure)
        {
            LearningBackend::Get().configure(m_threads, m_device, m_precision == "bf16");
        }
        try
        {
            m_scheduler = CreateScheduler(m_schedulerName, m_name);
        }
        catch (const Error& error)
        {
            throw Error("--scheduler: {}", error.what());
        }
        m_learner = DynamicCast<LearningScheduler>(m_scheduler);
        if (m_policy.empty())
        {
            return;
        }
        if (m_schedulerName == m_definition.defaultScheduler)
        {
            // The file names its architecture.
            m_learner = LoadPolicy(m_policy, m_name);
            if (m_learner->GetInstanceTypeId() != m_scheduler->GetInstanceTypeId())
            {
                m_schedulerName = GetSchedulerName(m_learner);
            }
            m_scheduler = m_learner;
        }
        else if (m_learner)
        {
            m_learner->Load(m_policy);
        }
        else
        {
            throw Error("--policy: the scheduler {} does not learn, and has no policy",
                        m_schedulerName);
        }
    }

    void PrepareReferences()
    {
        const RunConfig config = GetConfig(m_level, m_eval);
        for (const std::string& name : m_definition.references)
        {
            m_referenceRuns.push_back(
                {name, CreateScheduler(name, m_name), m_scenario, config.level});
        }
        m_scenario->AdjustReferences(m_referenceRuns, config);
        m_results.isReference = std::ranges::contains(m_definition.references, m_schedulerName);
        std::erase_if(m_referenceRuns, [&](const Reference& run) {
            return !m_references || run.name == m_schedulerName;
        });
    }

    RunConfig GetConfig(const std::string& level, uint64_t stepCount) const
    {
        // A policy for packets trains with queues at either level.
        return {level == "packet" ? Level::PACKET : Level::SLOT,
                stepCount,
                level == "packet" || m_level == "packet"};
    }

    void Train(const OutputDirectory& directory)
    {
        if (!m_quiet)
        {
            std::cerr << "If interrupted, continue with: " << m_name << " --resume --out="
                      << std::filesystem::path(directory.GetPath("")).parent_path() << '\n';
        }
        const RunConfig config = GetConfig(m_trainLevel, m_train);
        const std::string settings =
            SerializeTrainingSettings(*m_scenario, config, *m_learner, m_options);
        m_learner->SetTrainingSettings(settings);
        try
        {
            TrainWithCheckpoints(*m_scenario,
                                 config,
                                 m_learner,
                                 directory,
                                 {m_checkpointSeconds,
                                  GetLogInterval(),
                                  m_quiet ? "" : m_schedulerName,
                                  m_events.get()},
                                 m_results);
        }
        catch (const std::exception& error)
        {
            const std::string checkpoint =
                directory.GetStagingPath(OutputDirectory::CHECKPOINT_FILE);
            const bool isUsable = std::filesystem::exists(checkpoint) &&
                                  !std::string_view(error.what()).starts_with(checkpoint + ": ");
            throw Error("{}{}",
                        error.what(),
                        isUsable ? "; the last good checkpoint is " + checkpoint : "");
        }
        // Again, since a checkpoint of release 0.2 has none.
        m_learner->SetTrainingSettings(settings);
        // Before the evaluation, so that a failure there does not lose the training.
        m_learner->Save(directory.GetStagingPath("policy.pt"));
    }

    uint64_t GetLogInterval() const
    {
        return m_logInterval > 0 ? m_logInterval : TrainingTable::ChooseInterval(m_train);
    }

    /// The event files are not staged, so that TensorBoard finds them during the run.
    void OpenTensorBoard(const OutputDirectory& directory)
    {
        const std::string path = directory.GetPath("tensorboard");
        if (!std::filesystem::exists(directory.GetStagingPath(OutputDirectory::CHECKPOINT_FILE)))
        {
            TensorBoardWriter::RemoveEventFiles(path);
        }
        if (m_tensorboard)
        {
            m_events = std::make_unique<TensorBoardWriter>(path);
        }
    }

    void Evaluate(const OutputDirectory& directory)
    {
        RunConfig config = GetConfig(m_level, m_eval);
        config.files = {directory.GetStagingPath(""), m_pcap};
        std::vector<Reference> runs{{m_schedulerName, m_scheduler, m_scenario, config.level}};
        runs.append_range(m_referenceRuns);
        SlotTrace trace(directory.GetStagingPath("slots.csv"), m_definition, *m_scenario);
        m_results.evaluations = EvaluateInParallel(
            runs,
            config,
            m_threads,
            !m_quiet,
            m_slotTrace ? std::bind_front(&SlotTrace::Add, &trace) : DecisionListener());
        trace.Close();
        if (!m_events)
        {
            return;
        }
        TensorBoardWriter::Scalars scalars;
        for (const Evaluation& evaluation : m_results.evaluations)
        {
            for (const Metric& metric : m_results.metrics)
            {
                scalars.emplace_back(std::format("eval/{}/{}", metric.key, evaluation.name),
                                     evaluation.metrics.value(metric.key, double{NAN}));
            }
        }
        m_events->Add(m_train, scalars);
    }

    void WriteReport(const std::string& path) const
    {
        HtmlReport report(std::format("{} in {}", m_schedulerName, m_definition.description));
        report.AddParagraph(m_results.description +
                            " All schedulers ran on the same random streams.");
        report.AddTable(m_results.TabulateComparison());
        report.AddParagraphs(m_results.findings);
        m_scenario->AddReportSections(m_results, report);
        report.AddCollapsibleTable("Settings", m_options.ToTable());
        report.Write(path);
    }

    static constexpr uint32_t MAX_THREADS = 256;

    const ScenarioDefinition& m_definition;
    Ptr<Scenario> m_scenario;
    Ptr<CellScheduler> m_scheduler;
    Ptr<LearningScheduler> m_learner; ///< m_scheduler, if it learns.
    std::vector<Reference> m_referenceRuns;
    RunResults m_results;
    std::unique_ptr<TensorBoardWriter> m_events;

    std::string m_schedulerName;
    std::string m_level;
    std::string m_trainLevel = "slot";
    uint64_t m_train = UINT64_MAX;
    uint64_t m_eval = 0;
    std::string m_policy;
    bool m_references = true;
    bool m_pcap = false;
    bool m_slotTrace = false;
    bool m_tensorboard = false;
    uint64_t m_logInterval = 0;
    double m_checkpointSeconds = 5;
    uint64_t m_threads;
    std::string m_precision = "fp32";
    std::string m_device = "cpu";
};

} // namespace

void
RunScenarioCommand(int argc,
                   char** argv,
                   const std::string& name,
                   const std::vector<std::string>& defaults)
{
    ScenarioCommand(name).Run(argc, argv, defaults);
}

void
RunDemoCommand(int argc, char** argv)
{
    const std::set<std::string> sharedNames{"--overwrite",
                                            "--quiet",
                                            "--resume",
                                            "--train",
                                            "--eval",
                                            "--threads",
                                            "--slotTrace",
                                            "--tensorboard",
                                            "--logInterval"};
    std::vector<std::string> shared{"--pcap"};
    std::vector<std::string> checked{argv[0]};
    for (const std::string option : std::span(argv + 1, argc - 1))
    {
        const std::string name = option.substr(0, option.find('='));
        if (sharedNames.contains(name))
        {
            shared.push_back(option);
        }
        // Attribute defaults are global, so they reach the second run too.
        if (name == "--train" || name.contains("::"))
        {
            checked.push_back(option);
        }
    }
    ScenarioCommand slicing(SLICING);
    if (checked.size() > 1)
    {
        slicing.AcceptSettings(ScenarioCommand(CELL).ListUsedSettings(checked, {"--pcap"}));
    }
    if (const std::string directory = slicing.Run(argc, argv, {"--pcap"}); !directory.empty())
    {
        shared.push_back("--out=" + directory + "cell");
        ScenarioCommand(CELL).Run(1, argv, shared);
    }
}

} // namespace ns3::cognitive
