// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-zipf.h"

#include <cmath>
#include <numeric>

namespace ns3::cognitive
{

ZipfPopularity::ZipfPopularity(uint32_t files, double skew)
    : m_probabilities(files)
{
    for (uint32_t file = 0; file < files; ++file)
    {
        m_probabilities[file] = std::pow(file + 1.0, -skew);
    }
    const double total = std::accumulate(m_probabilities.begin(), m_probabilities.end(), 0.0);
    std::vector<uint32_t> underfull;
    std::vector<uint32_t> overfull;
    for (uint32_t file = 0; file < files; ++file)
    {
        m_probabilities[file] /= total;
        m_columns.push_back({m_probabilities[file] * files, file});
        (m_columns.back().threshold < 1 ? underfull : overfull).push_back(file);
    }
    while (!underfull.empty() && !overfull.empty())
    {
        Column& filled = m_columns[underfull.back()];
        underfull.pop_back();
        filled.alias = overfull.back();
        m_columns[filled.alias].threshold -= 1 - filled.threshold;
        if (m_columns[filled.alias].threshold < 1)
        {
            underfull.push_back(filled.alias);
            overfull.pop_back();
        }
    }
}

uint32_t
ZipfPopularity::Draw(Random& random) const
{
    const double position = random.Uniform() * static_cast<double>(m_columns.size());
    const auto file = static_cast<uint32_t>(position);
    const Column& column = m_columns[file];
    return position - file < column.threshold ? file : column.alias;
}

PopularityDrift::PopularityDrift(double lifetime, Random random)
    : m_lifetime(lifetime),
      m_random(random),
      m_untilNextSwap(lifetime > 0 ? m_random.Exponential() : 0)
{
}

void
PopularityDrift::Advance(std::span<uint32_t> byRank)
{
    if (m_lifetime == 0)
    {
        return;
    }
    // A swap redraws two ranks.
    const auto fileCount = static_cast<uint32_t>(byRank.size());
    for (m_untilNextSwap -= fileCount / (2 * m_lifetime); m_untilNextSwap < 0;
         m_untilNextSwap += m_random.Exponential())
    {
        const uint32_t first = m_random.UniformInteger(fileCount);
        std::swap(byRank[first], byRank[m_random.UniformInteger(fileCount)]);
    }
}

} // namespace ns3::cognitive
