// SPDX-License-Identifier: GPL-2.0-only

#include "device-update.h"

#include "cognitive-batch-server.h"
#include "cognitive-learn-runtime.h"

#include <cmath>
#include <ranges>

namespace ns3::cognitive::learn
{

using Request = UpdateChannel::Request;

bool
DeviceUpdate::IsEnabled()
{
    return GetRuntime().device != "cpu" || IsBatchMember();
}

DeviceUpdate::DeviceUpdate(std::string name,
                           const UpdateSpec& spec,
                           Networks networks,
                           const ReplayBuffer& replay)
    : m_name(std::move(name)),
      m_spec(spec),
      m_networks(std::move(networks)),
      m_replay(replay)
{
    // An input holds row indices as floats.
    constexpr int64_t MAX_CAPACITY = 1 << 24;
    m_spec.replayCapacity = replay.GetCapacity();
    m_spec.rowWidth = replay.GetRowWidth();
    m_spec.tf32 = GetRuntime().bf16;
    if (m_spec.replayCapacity > MAX_CAPACITY)
    {
        throw std::runtime_error(
            std::format("on a GPU the replay capacity is at most {}", MAX_CAPACITY));
    }
    for (size_t role = 0; role < m_networks.size(); ++role)
    {
        UpdateSpec::Networks& group = m_spec.networks.at(role);
        for (const Mlp* network : m_networks.at(role))
        {
            if (network->GetSizes().size() > group.sizes.size() ||
                network->GetSizes() != m_networks.at(role)[0]->GetSizes())
            {
                throw std::runtime_error(
                    "on a GPU a network has at most 15 layers, and twin critics have equal sizes");
            }
            std::ranges::copy(network->GetSizes(), group.sizes.begin());
            group.parameterCount = std::ssize(network->GetState()[0]);
            ++group.count;
        }
    }
}

float*
DeviceUpdate::CopyNetworks(bool toChannel) const
{
    float* state = m_channel->GetBuffers().state;
    for (const Mlp* network : m_networks | std::views::join)
    {
        for (const std::span<float> values : network->GetState())
        {
            toChannel ? std::copy_n(values.data(), values.size(), state)
                      : std::copy_n(state, values.size(), values.data());
            state += values.size();
        }
    }
    return state;
}

void
DeviceUpdate::Download(bool willChange)
{
    if (m_isStale)
    {
        m_channel->Post(Request::DOWNLOAD);
        m_channel->Wait();
        CopyNetworks(false);
    }
    m_isStale = false;
    m_needsUpload = m_needsUpload || willChange;
}

void
DeviceUpdate::Start(std::mt19937_64& random,
                    double learningRate,
                    bool isFull,
                    const std::function<Matrix()>& sampleNoise)
{
    if (!m_channel)
    {
        m_channel = UpdateChannel::Open(m_name, m_spec, GetRuntime().device);
    }
    const uint64_t addedCount = m_replay.GetAddedCount();
    if (m_needsUpload || addedCount - m_sentRowCount > UpdateSpec::MAX_NEW_ROWS)
    {
        Download();
        std::ranges::copy(m_replay.GetRows(), CopyNetworks(true));
        m_channel->Post(Request::UPLOAD);
        m_channel->Wait();
        m_sentRowCount = addedCount;
        m_needsUpload = false;
    }

    float* input = m_channel->GetBuffers().input;
    for (const auto role : {UpdateSpec::ACTOR, UpdateSpec::CRITICS})
    {
        int64_t step = 1;
        if (isFull || role == UpdateSpec::CRITICS || m_spec.algorithm != UpdateSpec::Algorithm::TD3)
        {
            std::ranges::for_each(m_networks.at(role),
                                  [&](Mlp* network) { step = network->CountAdamStep(); });
        }
        // UpdateAdam's denominator over its step size. The lower bound keeps it finite.
        const double stepSize = std::max(learningRate, 1e-30) / (1 - std::pow(0.9, step));
        *input++ = static_cast<float>(1e-8 / stepSize);
        *input++ = static_cast<float>(1 / (stepSize * std::sqrt(1 - std::pow(0.999, step))));
    }
    input = std::generate_n(input, m_spec.batch, [&] {
        return static_cast<float>(m_replay.SampleIndex(random));
    });
    float* rows = std::fill_n(input, UpdateSpec::MAX_NEW_ROWS, m_spec.replayCapacity);
    for (int64_t i = 0; m_sentRowCount < addedCount; ++i)
    {
        const uint64_t index = m_sentRowCount++ % m_spec.replayCapacity;
        input[i] = static_cast<float>(index);
        std::copy_n(&m_replay.GetRows()[index * m_spec.rowWidth],
                    m_spec.rowWidth,
                    rows + i * m_spec.rowWidth);
    }
    input = rows + UpdateSpec::MAX_NEW_ROWS * m_spec.rowWidth;
    for (int64_t i = 0; i < m_spec.noiseMatrixCount; ++i)
    {
        input = std::ranges::copy(sampleNoise().AsSpan(), input).out;
    }
    m_channel->Post(isFull ? Request::FULL_UPDATE : Request::PARTIAL_UPDATE);
    m_isPending = true;
    m_isStale = true;
}

double
DeviceUpdate::Finish()
{
    m_isPending = false;
    m_channel->Wait();
    const float* output = m_channel->GetBuffers().output;
    const std::span<float> actor = m_networks[UpdateSpec::ACTOR][0]->GetState()[0];
    std::copy_n(output, actor.size(), actor.data());
    return RequireFiniteLoss(output[m_spec.GetOutputSize() - 1]);
}

} // namespace ns3::cognitive::learn
