// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/cognitive-reproduction.h"
#include "ns3/cognitive-swipt-results.h"

#include <boost/math/statistics/univariate_statistics.hpp>
#include <numeric>
#include <ranges>

namespace ns3::cognitive
{

namespace
{

constexpr size_t EPISODES_PER_POINT = 10;
constexpr std::array PAPER_SLOTS{20, 30, 40, 50};
constexpr std::array PAPER_TAUS{0.5, 1.0, 1.5};

StudyCase
CreateSwiptCase(const std::string& scheduler, int slots = 30, double tau = 1, double batteryJ = 0)
{
    return {{"--level=slot",
             "--references=false",
             "--scheduler=" + scheduler,
             std::format("--slots={}", slots),
             std::format("--slotSeconds={:g}", tau),
             std::format("--batteryStart={:g}", batteryJ)},
            scheduler != "solver" && scheduler != "random",
            scheduler == "solver"};
}

/// @return Each seed's training curve, smoothed by equation (22). NaN episodes are skipped.
std::vector<std::vector<double>>
ReadSmoothedCurves(const StudyCase& runs, const std::string& key)
{
    std::vector<std::vector<double>> curves;
    for (const std::vector<double>& values : runs.ReadTraining(key))
    {
        std::vector<double>& curve = curves.emplace_back();
        double average = NAN;
        for (size_t episode = 0; episode < values.size(); ++episode)
        {
            if (!std::isnan(values[episode]))
            {
                average = std::isnan(average)
                              ? values[episode]
                              : average + SWIPT_SMOOTHING * (values[episode] - average);
            }
            if ((episode + 1) % EPISODES_PER_POINT == 0)
            {
                curve.push_back(average);
            }
        }
    }
    return curves;
}

template <typename Measure>
SeedValues
ReduceCurves(const StudyCase& runs, const std::vector<std::vector<double>>& curves, Measure measure)
{
    return {{std::from_range, curves | std::views::transform(measure)}, {&runs}};
}

void
PlotTrainingCurves(const Study::Cases& cases, Findings& findings)
{
    int number = 3;
    Table& table = findings.tables["swipt-table2"];
    table.header = {"scheduler"};
    const std::array order{"hsac", "htd3", "hddpg", "hsac-2layer", "random", "solver"};
    for (const char* name : order)
    {
        table.rows.push_back({name});
    }
    for (const SwiptMeasure& measure : SWIPT_MEASURES)
    {
        Figure figure{std::format("swipt-fig{}", number),
                      std::format("SWIPT, Fig. {}: {} in training, smoothed by (22). Horizontal "
                                  "lines are evaluation results.",
                                  number,
                                  measure.label),
                      Plot("episode", measure.label)};
        ++number;
        table.header.insert(table.header.end(), {measure.key, measure.key + std::string("_ci")});
        const size_t points = ReadSmoothedCurves(cases.at("hsac"), measure.key)[0].size();
        for (size_t row = 0; row < order.size(); ++row)
        {
            const std::string name = order.at(row);
            const std::vector<double> evaluated = cases.at(name).Get(measure.key);
            const SeedMean mean(evaluated);
            table.rows[row].insert(table.rows[row].end(),
                                   {FormatSignificant(mean.mean), FormatSignificant(mean.margin)});
            if (name == "solver")
            {
                figure.AddReference("optimum",
                                    {{0, mean.mean}, {points * EPISODES_PER_POINT, mean.mean}},
                                    true);
            }
            else
            {
                figure.AddCurves(name,
                                 name == "random" ? std::vector(1, std::vector(points, mean.mean))
                                                  : ReadSmoothedCurves(cases.at(name), measure.key),
                                 EPISODES_PER_POINT);
            }
        }
        findings.figures.push_back(figure);
    }
}

void
EvaluateRankingClaims(const Study::Cases& cases, Findings& findings)
{
    const auto addRanking = [&](const char* source,
                                const char* key,
                                const char* label,
                                const char* higher,
                                const char* lower) {
        findings.AddOrderingClaim(std::format("SWIPT {}", source),
                                  std::format("{}: {} above {}", label, higher, lower),
                                  cases.at(higher).Get(key),
                                  cases.at(lower).Get(key));
    };
    const std::array order{"hsac", "htd3", "hddpg", "hsac-2layer", "random"};
    for (const auto& [source, key, label] :
         {std::tuple("Fig. 3", "reward", "reward"),
          {"Figs. 4, 7", "sum_rate", "sum rate, and so 1 / delay"}})
    {
        for (size_t index = 1; index < order.size(); ++index)
        {
            addRanking(source, key, label, order.at(index - 1), order.at(index));
        }
    }
    for (const char* other : {"htd3", "hddpg"})
    {
        addRanking("Fig. 5", "chr", "CHR", "hsac", other);
        addRanking("Fig. 5", "chr", "CHR", other, "random");
        addRanking("Fig. 6", "pcr", "PCR", "hsac", other);
    }
    const std::array byEnergy{"htd3", "hsac", "hddpg", "hsac-2layer", "random"};
    for (size_t index = 1; index < byEnergy.size(); ++index)
    {
        addRanking("Fig. 8",
                   "energy_efficiency",
                   "rate per joule",
                   byEnergy.at(index - 1),
                   byEnergy.at(index));
    }
}

void
EvaluateTrainingClaims(const Study::Cases& cases, Findings& findings)
{
    const SeedValues warmUpEpisodes =
        ReduceCurves(cases.at("hsac"),
                     cases.at("hsac").ReadTraining("exploration"),
                     [](const std::vector<double>& ratios) {
                         return static_cast<double>(std::ranges::count(ratios, 1));
                     });
    findings.AddValueClaim("SWIPT Fig. 3", "episodes before learning begins", 333, warmUpEpisodes);
    const auto getFinalDeviations = [&](const char* name) {
        return ReduceCurves(cases.at(name),
                            ReadSmoothedCurves(cases.at(name), "reward"),
                            [](const std::vector<double>& curve) {
                                return std::sqrt(boost::math::statistics::variance(
                                    curve.end() - static_cast<ptrdiff_t>(curve.size() / 4),
                                    curve.end()));
                            });
    };
    findings.AddOrderingClaim(
        "SWIPT Fig. 3",
        "the smoothed reward's deviation in the last quarter: hddpg above htd3",
        getFinalDeviations("hddpg"),
        getFinalDeviations("htd3"));
    const SeedValues warmUpRewards = ReduceCurves(
        cases.at("hsac-2layer"),
        cases.at("hsac-2layer").ReadTraining("reward"),
        [&](const std::vector<double>& rewards) {
            return std::accumulate(rewards.begin(),
                                   rewards.begin() + static_cast<ptrdiff_t>(warmUpEpisodes[0]),
                                   0.0) /
                   warmUpEpisodes[0];
        });
    findings.AddOrderingClaim("SWIPT Fig. 3",
                              "0 above hsac-2layer's reward before it learns",
                              {std::vector<double>(warmUpRewards.size()), {}},
                              warmUpRewards);
}

void
EvaluateTableClaims(const Study::Cases& cases, Findings& findings)
{
    // A slot earns at least 0.4 R, or -1 if its action is infeasible, which bounds the sum rate of
    // any policy.
    const double bestReward = cases.at("solver").Get("optimum")[0];
    const double maxSumRate = (bestReward + 30) / 0.4;
    const auto addClaim = [&](const char* name,
                              const char* key,
                              const char* label,
                              double paper,
                              bool reachable = true) {
        findings.AddValueClaim("SWIPT Table II",
                               std::format("{}'s {}", name, label),
                               paper,
                               cases.at(name).Get(key),
                               cases.at("solver").Get(key)[0],
                               reachable);
    };
    for (const auto& [name, reward, rate, chr, pcr, efficiency] :
         {std::tuple("hsac", 713.0, 1846.72, 0.642, 0.571, 7670.16),
          {"htd3", 659, 1716.5, 0.569, 0.078, 7878.56},
          {"hddpg", 602, 1589.06, 0.548, 0.093, 6052.85},
          {"hsac-2layer", 449, 1147.34, 0.641, 0.571, 4414.28},
          {"random", -55, 501.4, 0.496, 0.101, 771.25}})
    {
        addClaim(name, "reward", "reward", reward, reward >= -30 && reward <= bestReward);
        addClaim(name, "sum_rate", "sum rate, and so its delay", rate, rate <= maxSumRate);
        addClaim(name, "chr", "CHR", chr);
        addClaim(name, "pcr", "PCR", pcr);
        addClaim(name, "energy_efficiency", "rate per joule", efficiency);
    }
    for (const auto& [key, label, other, paper] :
         {std::tuple("sum_rate", "sum rate", "hsac-2layer", 1.61),
          {"sum_rate", "sum rate", "random", 3.68},
          {"chr", "CHR", "hsac-2layer", 1},
          {"pcr", "PCR", "hsac-2layer", 1}})
    {
        findings.AddValueClaim("SWIPT Table II",
                               std::format("{}: hsac over {}", label, other),
                               paper,
                               DivideBySeed(cases.at("hsac").Get(key), cases.at(other).Get(key)));
    }
}

Study
PlanSchedulerStudy()
{
    Study study{"swipt-table2", "swipt", {}, [](const Study::Cases& cases, Findings& findings) {
                    for (const auto step : {PlotTrainingCurves,
                                            EvaluateRankingClaims,
                                            EvaluateTrainingClaims,
                                            EvaluateTableClaims})
                    {
                        step(cases, findings);
                    }
                }};
    for (const char* name : {"hsac", "htd3", "hddpg", "hsac-2layer", "random", "solver"})
    {
        study.cases[name] = CreateSwiptCase(name);
    }
    return study;
}

/// `higher` and `lower` are case names without the scheduler prefix.
void
AddTrendClaim(const Study::Cases& cases,
              Findings& findings,
              const char* source,
              const std::string& text,
              const char* key,
              const std::string& higher,
              const std::string& lower)
{
    findings.AddOrderingClaim(std::format("SWIPT {}", source),
                              text,
                              cases.at("hsac " + higher).Get(key),
                              cases.at("hsac " + lower).Get(key),
                              cases.at("solver " + higher).Get(key)[0] -
                                  cases.at("solver " + lower).Get(key)[0]);
}

void
EvaluateSlots(const Study::Cases& cases, Findings& findings)
{
    for (const auto& [number, key, label] : {std::tuple(9, "sum_rate", "sum rate"),
                                             {10, "energy_efficiency", "rate per J"},
                                             {11, "delay_ms", "delay ms"}})
    {
        Figure figure{std::format("swipt-fig{}", number),
                      std::format("SWIPT, Fig. {}: hsac's {}, with L = 18.", number, label),
                      Plot("slots T", label)};
        for (const double tau : PAPER_TAUS)
        {
            std::map<double, SeedMean> learned;
            std::map<double, double> solved;
            for (const int slots : PAPER_SLOTS)
            {
                if (const auto runs = cases.find(std::format("hsac {} {:g}", slots, tau));
                    runs != cases.end())
                {
                    learned.emplace(slots, runs->second.Get(key));
                }
                solved[slots] = cases.at(std::format("solver {} {:g}", slots, tau)).Get(key)[0];
            }
            figure.AddPoints(std::format("tau = {:g} s", tau), learned);
            figure.AddReference(std::format("optimum, {:g} s", tau), solved, false);
        }
        findings.figures.push_back(figure);
    }
    const auto addRateClaim = [&](const std::string& range, const auto& higher, const auto& lower) {
        AddTrendClaim(cases,
                      findings,
                      "Figs. 9, 11",
                      "the sum rate rises, and delay falls, from " + range,
                      "sum_rate",
                      higher,
                      lower);
    };
    for (const std::string tau : {"0.5", "1", "1.5"})
    {
        addRateClaim("T = 20 to 50 at tau = " + tau, "50 " + tau, "20 " + tau);
    }
    for (const std::string slots : {"20", "50"})
    {
        addRateClaim("tau = 0.5 to 1.5 at T = " + slots, slots + " 1.5", slots + " 0.5");
    }
    for (const auto& [tau, rises] : {std::pair("0.5", false), {"1", true}, {"1.5", true}})
    {
        AddTrendClaim(cases,
                      findings,
                      "Fig. 10",
                      std::format("the rate per joule {} from T = 20 to 50 at tau = {}",
                                  rises ? "rises" : "falls",
                                  tau),
                      "energy_efficiency",
                      std::format("{} {}", rises ? 50 : 20, tau),
                      std::format("{} {}", rises ? 20 : 50, tau));
    }
    const auto getDelayRatios = [&](const std::string& name) {
        return DivideBySeed(cases.at(name + " 20 1.5").Get("delay_ms"),
                            cases.at(name + " 20 0.5").Get("delay_ms"));
    };
    findings.AddValueClaim("SWIPT Fig. 11",
                           "delay at tau = 1.5 over that at 0.5, for T = 20",
                           0.55,
                           getDelayRatios("hsac"),
                           getDelayRatios("solver")[0]);
}

Study
PlanSlotStudy()
{
    Study study{"swipt-fig9-11", "swipt", {}, EvaluateSlots};
    for (const char* name : {"hsac", "solver"})
    {
        for (const int slots : PAPER_SLOTS)
        {
            for (const double tau : PAPER_TAUS)
            {
                StudyCase runs = CreateSwiptCase(name, slots, tau);
                runs.figureOnly =
                    runs.learns && slots != PAPER_SLOTS.front() && slots != PAPER_SLOTS.back();
                study.cases[std::format("{} {} {:g}", name, slots, tau)] = runs;
            }
        }
    }
    return study;
}

void
EvaluateBatteryStudy(const Study::Cases& cases, Findings& findings)
{
    const char* key = "energy_efficiency";
    Figure figure{"swipt-fig12",
                  "SWIPT, Fig. 12: hsac's rate per joule in training, by initial battery level.",
                  Plot("episode", "rate per J")};
    for (const std::string start : {"empty", "half", "full"})
    {
        figure.AddCurves(start,
                         ReadSmoothedCurves(cases.at("hsac " + start), key),
                         EPISODES_PER_POINT);
    }
    findings.figures.push_back(figure);
    for (const auto& [text, metric, higher, lower] :
         {std::tuple("rate per joule: an empty start above a half-full one", key, "empty", "half"),
          {"rate per joule: a half-full start above a full one", key, "half", "full"},
          {"sum rate: an empty start above a full one", "sum_rate", "empty", "full"}})
    {
        AddTrendClaim(cases, findings, "Fig. 12", text, metric, higher, lower);
    }
    const auto getRatios = [&](const std::string& name) {
        return DivideBySeed(cases.at(name + " empty").Get(key), cases.at(name + " half").Get(key));
    };
    findings.AddValueClaim("SWIPT Fig. 12",
                           "rate per joule: an empty start over a half-full one",
                           2,
                           getRatios("hsac"),
                           getRatios("solver")[0]);
}

Study
PlanBatteryStudy()
{
    Study study{"swipt-fig12", "swipt", {}, EvaluateBatteryStudy};
    for (const std::string name : {"hsac", "solver"})
    {
        for (const auto& [start, batteryJ] :
             {std::pair(" empty", 0.0), {" half", 0.25}, {" full", 0.5}})
        {
            study.cases[name + start] = CreateSwiptCase(name, 30, 1, batteryJ);
        }
    }
    return study;
}

} // namespace

std::vector<Study>
PlanSwiptPaper()
{
    return {PlanSchedulerStudy(), PlanSlotStudy(), PlanBatteryStudy()};
}

} // namespace ns3::cognitive
