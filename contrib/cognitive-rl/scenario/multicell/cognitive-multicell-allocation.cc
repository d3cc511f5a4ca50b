// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-multicell-allocation.h"

#include "ns3/cognitive-fast-log.h"

#include <algorithm>

namespace ns3::cognitive
{

void
MulticellAllocation::Assign(const MulticellState& state, std::span<const LinkAction> actions)
{
    m_state = &state;
    m_actions.assign_range(actions);
    m_stationPowers.assign(size_t{state.subbandCount} * state.cellCount, 0);
    m_receivers.resize(state.subbandCount);
    std::ranges::for_each(m_receivers, &std::vector<Receiver>::clear);
    for (uint32_t link = 0; link < state.linkCount; ++link)
    {
        AddPower(state.GetCell(link), actions[link].subband, actions[link].power);
    }
    for (uint32_t link = 0; link < state.linkCount; ++link)
    {
        AddReceiver(link);
    }
}

void
MulticellAllocation::Move(uint32_t link, const LinkAction& action)
{
    const LinkAction previous = m_actions[link];
    m_actions[link] = action;
    std::erase_if(m_receivers[previous.subband],
                  [&](const Receiver& receiver) { return receiver.link == link; });
    AddPower(m_state->GetCell(link), previous.subband, -previous.power);
    AddPower(m_state->GetCell(link), action.subband, action.power);
    AddReceiver(link);
}

void
MulticellAllocation::AddPower(uint32_t cell, uint32_t subband, double power)
{
    m_stationPowers[subband * m_state->cellCount + cell] += power;
    const std::span<const float> snrs = m_state->GetSnrs(subband, cell);
    for (Receiver& receiver : m_receivers[subband])
    {
        receiver.interference += power * snrs[receiver.link];
    }
}

void
MulticellAllocation::AddReceiver(uint32_t link)
{
    if (const auto [subband, power] = m_actions[link]; power > 0)
    {
        m_receivers[subband].push_back(
            {link,
             power * m_state->GetSnrs(subband, m_state->GetCell(link))[link],
             ComputeInterference(link, subband)});
    }
}

double
MulticellAllocation::ComputeInterference(uint32_t link, uint32_t subband) const
{
    const uint32_t ownCell = m_state->GetCell(link);
    const double ownPower = m_actions[link].subband == subband ? m_actions[link].power : 0;
    double interference = m_state->GetFloor(subband, link);
    for (uint32_t cell = 0; cell < m_state->cellCount; ++cell)
    {
        interference += m_state->GetSnrs(subband, cell)[link] *
                        (m_stationPowers[subband * m_state->cellCount + cell] -
                         (cell == ownCell ? ownPower : 0));
    }
    return std::max(1.0, interference);
}

MulticellAllocation::Levels
MulticellAllocation::EvaluateSubband(uint32_t link, uint32_t subband) const
{
    // A sum of rates is the logarithm of a product. A factor is at least 1 / (1 + maxSinr), so the
    // product is converted before the next factor could make it subnormal.
    constexpr float MIN_PRODUCT = 1e-25F;
    const uint32_t cell = m_state->GetCell(link);
    const std::span<const float> snrs = m_state->GetSnrs(subband, cell);
    const float limit = m_state->GetPowerLimit(subband, cell);
    const float maxSinr = m_state->maxSinr;
    const double ownPower = m_actions[link].subband == subband ? m_actions[link].power : 0;
    const auto ownSinr =
        static_cast<float>(limit * snrs[link] / ComputeInterference(link, subband));

    Levels gains{};
    Levels products;
    for (size_t level = 0; level < products.size(); ++level)
    {
        products[level] = 1 + std::min(ownSinr * MULTICELL_POWER_LEVELS[level], maxSinr);
    }
    const auto convertProducts = [&] {
        for (size_t level = 0; level < products.size(); ++level)
        {
            gains[level] += ApproximateLog2(products[level]);
            products[level] = 1;
        }
    };
    for (const Receiver& receiver : m_receivers[subband])
    {
        if (receiver.link == link)
        {
            continue;
        }
        const float signal = receiver.signal;
        const float crossSnr = limit * snrs[receiver.link];
        // At least the noise, which rounding could otherwise undercut.
        const float base =
            std::max(1.0F,
                     static_cast<float>(receiver.interference - ownPower * snrs[receiver.link]));
        const float scale = 1 / (1 + std::min(signal / base, maxSinr));
        for (size_t level = 0; level < products.size(); ++level)
        {
            const float sinr = signal / (base + crossSnr * MULTICELL_POWER_LEVELS[level]);
            products[level] *= scale * (1 + std::min(sinr, maxSinr));
        }
        if (products[0] < MIN_PRODUCT)
        {
            convertProducts();
        }
    }
    convertProducts();
    return gains;
}

void
MulticellAllocation::EvaluateMoves(uint32_t link, std::span<float> gains) const
{
    auto next = gains.begin();
    for (uint32_t subband = 0; subband < m_state->subbandCount; ++subband)
    {
        next = std::ranges::copy(EvaluateSubband(link, subband), next).out;
    }
}

} // namespace ns3::cognitive
