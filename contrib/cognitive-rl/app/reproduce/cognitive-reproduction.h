// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-plot.h"
#include "ns3/cognitive-scheduler-comparison.h"
#include "ns3/cognitive-table.h"
#include "ns3/cognitive-verdict.h"

#include <cmath>
#include <functional>
#include <map>
#include <set>

namespace ns3::cognitive
{

struct StudyCase;

/// One value per seed, with the cases that need more runs to give more values.
struct SeedValues : std::vector<double>
{
    std::set<const StudyCase*> cases;
};

/// One configuration of a study, with one run per seed.
struct StudyCase
{
    std::vector<std::string> options;
    bool learns = true;      ///< Whether the scheduler accepts training options.
    bool singleSeed = false; ///< The result does not depend on training, so one run suffices.
    bool figureOnly = false; ///< No claim depends on it.
    std::vector<std::string> directories{};

    /// @param key A path into summary.json, such as "references/solver/qoe".
    /// @return Its value in each run.
    SeedValues Get(const std::string& key) const;
    /// @return A column of each run's training.csv, with NaN for an empty cell.
    std::vector<std::vector<double>> ReadTraining(const std::string& column) const;
};

/// A figure of a paper, with its data.
struct Figure
{
    std::string name; ///< Base name of the PDF and CSV files.
    std::string caption;
    Plot plot;
    Table data{{"series", "x", "mean", "ci"}, {}};
    size_t series = 0;

    /// Adds a series of means with their intervals.
    void AddPoints(const std::string& label, const std::map<double, SeedMean>& points);
    /// Adds the mean of the per-seed `curves`, whose element i lies at x = (i + 1) * `step`.
    void AddCurves(const std::string& label,
                   const std::vector<std::vector<double>>& curves,
                   double step);
    /// Adds a dashed line in the color of the previous series, or in black if `standalone`.
    void AddReference(const std::string& label,
                      const std::map<double, double>& points,
                      bool standalone);
};

/// A claim of a paper, and the result measured here.
struct Claim
{
    std::string source;
    std::string text;
    double paper; ///< NaN for a ranking or a trend.
    SeedEstimate measured;
    double optimum; ///< The solver's value; NaN if there is none.
    Verdict verdict;
    std::set<const StudyCase*> cases;
};

/// The figures, tables and claims of all evaluated studies.
struct Findings
{
    std::vector<Figure> figures;
    std::map<std::string, Table> tables;
    std::vector<Claim> claims;
    size_t analysisCount = 1; ///< See SeedEstimate.

    /// Classifies the difference `higher - lower`, paired over the seeds that both have.
    void AddOrderingClaim(const std::string& source,
                          const std::string& text,
                          const SeedValues& higher,
                          const SeedValues& lower,
                          double optimum = NAN);
    /// Classifies `values` against `paper`; impossible unless `reachable`.
    void AddValueClaim(const std::string& source,
                       const std::string& text,
                       double paper,
                       const SeedValues& values,
                       double optimum = NAN,
                       bool reachable = true);

    /// @param rounded Four significant digits for display, or else the precision of claims.csv.
    Table TabulateClaims(bool rounded) const;
};

/// The runs that one or more figures require, and the function that evaluates them.
struct Study
{
    using Cases = std::map<std::string, StudyCase>;

    std::string name;
    std::string scenario;
    Cases cases;
    std::function<void(const Cases&, Findings&)> evaluate;
};

/// Yuan et al.'s Figs. 7 to 10, and Abdolkhani and Hamouda's Figs. 3 to 12 and Table II.
std::vector<Study> PlanSlicingPaper();
std::vector<Study> PlanSwiptPaper();

/// @return The quotients for the seeds that both have.
SeedValues DivideBySeed(const SeedValues& dividends, const SeedValues& divisors);

} // namespace ns3::cognitive
