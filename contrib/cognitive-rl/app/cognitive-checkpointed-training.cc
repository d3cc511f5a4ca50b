// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-checkpointed-training.h"

#include "ns3/cognitive-batch-trainer.h"
#include "ns3/cognitive-progress.h"

namespace ns3::cognitive
{

namespace
{

nlohmann::json
LoadProgress(const std::string& path, LearningScheduler& learner)
{
    if (!std::filesystem::exists(path))
    {
        return nlohmann::json::object();
    }
    auto progress = nlohmann::json::parse(learner.LoadCheckpoint(path), nullptr, false);
    if (!progress.is_object())
    {
        throw Error("{}: the progress entry is corrupt", path);
    }
    return progress;
}

} // namespace

void
TrainWithCheckpoints(const Scenario& scenario,
                     const RunConfig& config,
                     const Ptr<LearningScheduler>& learner,
                     const OutputDirectory& directory,
                     double checkpointSeconds,
                     const std::string& label,
                     RunResults& results)
{
    const std::string path = directory.GetStagingPath(OutputDirectory::CHECKPOINT_FILE);
    const nlohmann::json resumed = LoadProgress(path, *learner);
    uint64_t step = resumed.value("done", uint64_t{0});
    results.training = scenario.CreateTrainingLog(config.stepCount);
    TrainingLog& log = *results.training;
    for (size_t i = 0; !resumed.empty() && i < log.curves.size(); ++i)
    {
        log.curves[i].SetSums(resumed.at("curves").at(i));
    }
    RunConfig batchConfig = config;
    batchConfig.learner = PeekPointer(learner);
    batchConfig.firstStep = step;
    BatchTrainer* trainer = FindBatchTrainer(*learner, batchConfig);
    CsvWriter csv(directory.GetStagingPath("training.csv"),
                  trainer == nullptr ? log.header
                                     : TrainingLog::Row{"step", "reward", "loss", "exploration"},
                  resumed.value("log_bytes", uint64_t{0}));
    ProgressBar bar(resumed.empty() ? "training " + label
                                    : std::format("resuming {} at {}", label, step),
                    config.stepCount - step,
                    !label.empty());
    const auto getSeconds = [&] { return resumed.value("seconds", 0.0) + bar.GetSeconds(); };

    const auto record =
        [&](const Episode& episode, const Observation& observation, const Outcome& outcome) {
            if (const auto row =
                    log.Record(step, episode, observation, outcome, learner->GetLastStep());
                !row.empty())
            {
                csv.Add(row);
                bar.Advance();
                ++step;
            }
        };
    double dueSeconds = checkpointSeconds;
    const auto saveCheckpoint = [&](uint64_t completedSteps) {
        const double start = bar.GetSeconds();
        if (completedSteps < config.stepCount && start < dueSeconds)
        {
            return;
        }
        nlohmann::json progress{{"done", completedSteps},
                                {"seconds", getSeconds()},
                                {"log_bytes", csv.Flush()}};
        for (const LearningCurve& curve : log.curves)
        {
            progress["curves"].push_back(curve.GetSums());
        }
        learner->SaveCheckpoint(path, progress.dump());
        // However slow the disk is, checkpoints take at most a twentieth of the time.
        dueSeconds =
            bar.GetSeconds() + std::max(checkpointSeconds, 20 * (bar.GetSeconds() - start));
    };
    bool hasSlots = false;
    const auto recordUpdate = [&](uint64_t completedSteps, const TrainingStep& training) {
        if (!hasSlots && completedSteps > 0)
        {
            log.curves[0].Add(completedSteps - 1, training.reward);
        }
        csv.Add({std::to_string(completedSteps),
                 FormatFloat(training.reward),
                 FormatFloat(training.loss),
                 FormatFloat(training.exploration)});
        for (; step < completedSteps; ++step)
        {
            bar.Advance();
        }
        saveCheckpoint(completedSteps);
    };
    const auto recordSlot = [&](const auto&... slot) {
        hasSlots = true;
        log.Record(slot...);
    };
    if (trainer != nullptr)
    {
        learner->TrainFor(config.stepCount * scenario.GetSlotsPerStep());
        trainer->TrainInBatches(scenario, batchConfig, {recordUpdate, recordSlot});
    }
    else
    {
        TrainScheduler(scenario, config, learner, record, {step, saveCheckpoint});
    }
    csv.Close();
    results.trainSteps = config.stepCount;
    results.trainSeconds = getSeconds();
}

} // namespace ns3::cognitive
