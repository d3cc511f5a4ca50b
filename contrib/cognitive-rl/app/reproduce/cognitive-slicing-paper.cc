// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/cognitive-layout-file.h"
#include "ns3/cognitive-reproduction.h"
#include "ns3/cognitive-slicing-plots.h"
#include "ns3/cognitive-slicing-results.h"

#include <numeric>

namespace ns3::cognitive
{

namespace
{

constexpr std::array PAPER_NOISES{"1e-10", "1e-7"};
constexpr size_t BLOCK_SLOTS = 100;

/// The paper has one fixed layout, so the seed changes only the other random streams.
StudyCase
CreateSlicingCase(const std::string& noise,
                  const std::string& scheduler,
                  const std::string& alpha = "0.5",
                  const std::string& learningRate = "0.005")
{
    return {{"--level=slot",
             "--layoutRun=1",
             "--noise=" + noise,
             "--scheduler=" + scheduler,
             "--alpha=" + alpha,
             "--ns3::cognitive::PublishedScheduler::LearningRate=" + learningRate}};
}

/// @return Each seed's mean reward per block of BLOCK_SLOTS slots.
std::vector<std::vector<double>>
ReadRewardCurves(const StudyCase& runs)
{
    std::vector<std::vector<double>> curves;
    for (const std::vector<double>& rewards : runs.ReadTraining("reward"))
    {
        std::vector<double>& curve = curves.emplace_back(rewards.size() / BLOCK_SLOTS);
        for (size_t slot = 0; slot < curve.size() * BLOCK_SLOTS; ++slot)
        {
            curve[slot / BLOCK_SLOTS] += rewards[slot] / BLOCK_SLOTS;
        }
    }
    return curves;
}

/// Per seed: the mean reward over the last 20% of training, and the end of the first block that
/// reaches 90% of it.
struct Convergence
{
    SeedValues rewards;
    SeedValues slots;

    explicit Convergence(const StudyCase& runs)
        : rewards{{}, {&runs}},
          slots{{}, {&runs}}
    {
        for (const std::vector<double>& curve : ReadRewardCurves(runs))
        {
            const auto last = static_cast<ptrdiff_t>(curve.size() / 5);
            rewards.push_back(std::accumulate(curve.end() - last, curve.end(), 0.0) /
                              static_cast<double>(last));
            const auto reached = std::ranges::find_if(curve, [&](double reward) {
                return reward >= 0.9 * rewards.back();
            });
            slots.push_back(static_cast<double>(BLOCK_SLOTS * (reached - curve.begin() + 1)));
        }
    }
};

Figure
CreateSlicingFigure(int number,
                    const std::string& noise,
                    const std::string& caption,
                    const Plot& plot)
{
    return {std::format("slicing-fig{}-noise-{}", number, noise),
            std::format("Slicing, Fig. {} at {} W: {}", number, noise, caption),
            plot};
}

double
GetSolverMean(const StudyCase& runs, const std::string& key)
{
    return SeedMean(runs.Get("references/solver/" + key)).mean;
}

Study
PlanLayoutStudy()
{
    const StudyCase run{{"--level=slot", "--layoutRun=1", "--scheduler=round-robin"}, false, true};
    return {"slicing-fig7",
            "slicing",
            {{"", run}},
            [](const Study::Cases& cases, Findings& findings) {
                const Layout layout = ReadLayout(cases.at("").directories[0] + "/layout.csv",
                                                 {{Role::PU, {Role::PU}},
                                                  {Role::EMBB, {Role::EMBB}},
                                                  {Role::URLLC, {Role::URLLC}}})
                                          .layout;
                findings.figures.push_back({"slicing-fig7",
                                            "Slicing, Fig. 7: the node layout.",
                                            PlotLayout(layout),
                                            TabulateLayout(layout)});
            }};
}

void
EvaluateLearningRateStudy(const std::string& noise, const Study::Cases& cases, Findings& findings)
{
    const std::string source = "slicing Fig. 8, " + noise + " W";
    Figure figure = CreateSlicingFigure(8,
                                        noise,
                                        "cnddqn's reward (26) in training.",
                                        Plot("iteration (slot)", "reward"));
    for (const auto& [rate, paperSlots] :
         {std::pair("0.05", 400), {"0.005", 700}, {"0.0005", 1500}})
    {
        figure.AddCurves(std::format("learning rate {}", rate),
                         ReadRewardCurves(cases.at(rate)),
                         BLOCK_SLOTS);
        findings.AddValueClaim(source,
                               std::format("iterations to converge at learning rate {}", rate),
                               paperSlots,
                               Convergence(cases.at(rate)).slots);
    }
    findings.figures.push_back(figure);
    for (const auto& [lower, higher] : {std::pair("0.0005", "0.005"), {"0.005", "0.05"}})
    {
        findings.AddOrderingClaim(source,
                                  std::format("{} takes more iterations than {}", lower, higher),
                                  Convergence(cases.at(lower)).slots,
                                  Convergence(cases.at(higher)).slots);
    }
    for (const char* rate : {"0.005", "0.0005"})
    {
        findings.AddOrderingClaim(source,
                                  std::format("{} ends at a higher reward than 0.05", rate),
                                  Convergence(cases.at(rate)).rewards,
                                  Convergence(cases.at("0.05")).rewards);
    }
}

Study
PlanLearningRateStudy(const std::string& noise)
{
    Study study{"slicing-fig8", "slicing", {}, std::bind_front(EvaluateLearningRateStudy, noise)};
    for (const char* rate : {"0.05", "0.005", "0.0005"})
    {
        study.cases[rate] = CreateSlicingCase(noise, "cnddqn", "0.5", rate);
    }
    return study;
}

void
EvaluateAlphaStudy(const std::string& noise, const Study::Cases& cases, Findings& findings)
{
    Figure figure = CreateSlicingFigure(9,
                                        noise,
                                        "the two objectives of cnddqn and of the solver.",
                                        Plot("alpha", "bit/s/Hz, or QoE"));
    for (const auto& [key, label] :
         {std::pair("spectral_efficiency", "spectral efficiency"), {"qoe", "QoE"}})
    {
        std::map<double, SeedMean> learned;
        std::map<double, double> solved;
        for (const auto& [alpha, runs] : cases)
        {
            learned.emplace(std::stod(alpha), runs.Get(key));
            solved[std::stod(alpha)] = GetSolverMean(runs, key);
        }
        figure.AddPoints(label, learned);
        figure.AddReference("solver's " + std::string(label), solved, false);
        const bool rises = std::string(key) != "qoe";
        const StudyCase& higher = cases.at(rises ? "1" : "0");
        const StudyCase& lower = cases.at(rises ? "0" : "1");
        findings.AddOrderingClaim(
            "slicing Fig. 9, " + noise + " W",
            std::format("{}{} from alpha 0 to 1", label, rises ? " rises" : " falls"),
            higher.Get(key),
            lower.Get(key),
            GetSolverMean(higher, key) - GetSolverMean(lower, key));
    }
    findings.figures.push_back(figure);
}

Study
PlanAlphaStudy(const std::string& noise)
{
    Study study{"slicing-fig9", "slicing", {}, std::bind_front(EvaluateAlphaStudy, noise)};
    for (const std::string alpha : {"0", "0.2", "0.4", "0.6", "0.8", "1"})
    {
        study.cases[alpha] = CreateSlicingCase(noise, "cnddqn", alpha);
        study.cases[alpha].figureOnly = alpha != "0" && alpha != "1";
    }
    return study;
}

void
EvaluateAlgorithmStudy(const std::string& noise, const Study::Cases& cases, Findings& findings)
{
    const std::string source = "slicing Fig. 10, " + noise + " W";
    Figure figure = CreateSlicingFigure(10,
                                        noise,
                                        "the three learners' reward (26) in training.",
                                        Plot("iteration (slot)", "reward"));
    for (const auto& [name, runs] : cases)
    {
        figure.AddCurves(name, ReadRewardCurves(runs), BLOCK_SLOTS);
    }
    findings.figures.push_back(figure);
    const StudyCase& best = cases.at("cnddqn");
    findings.AddOrderingClaim(source,
                              "cndqn takes more iterations than cnddqn",
                              Convergence(cases.at("cndqn")).slots,
                              Convergence(best).slots);
    for (const char* other : {"cndqn", "cnq"})
    {
        for (const auto& [key, label] :
             {std::pair("spectral_efficiency", "spectral efficiency"), {"qoe", "QoE"}})
        {
            findings.AddOrderingClaim(source,
                                      std::format("cnddqn's {} is above {}'s", label, other),
                                      best.Get(key),
                                      cases.at(other).Get(key));
        }
    }
    findings.AddValueClaim(
        source,
        "cnddqn is near-optimal: its share of the solver's objective",
        1,
        DivideBySeed(best.Get("objective"), best.Get("references/solver/objective")),
        1);
}

Study
PlanAlgorithmStudy(const std::string& noise)
{
    Study study{"slicing-fig10", "slicing", {}, std::bind_front(EvaluateAlgorithmStudy, noise)};
    for (const char* name : {"cnddqn", "cndqn", "cnq"})
    {
        study.cases[name] = CreateSlicingCase(noise, name);
    }
    return study;
}

} // namespace

std::vector<Study>
PlanSlicingPaper()
{
    std::vector<Study> studies{PlanLayoutStudy()};
    for (const auto plan : {PlanLearningRateStudy, PlanAlphaStudy, PlanAlgorithmStudy})
    {
        std::ranges::transform(PAPER_NOISES, std::back_inserter(studies), plan);
    }
    return studies;
}

} // namespace ns3::cognitive
