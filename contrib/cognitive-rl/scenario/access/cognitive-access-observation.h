// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "cognitive-channel-chain.h"

#include "ns3/cognitive-access-device.h"
#include "ns3/cognitive-multi-agent.h"

namespace ns3::cognitive
{

/// A view of one pair's observation row. All of it derives from that pair's own results and queue.
class AccessRow
{
  public:
    /// The entries before the per-channel ones.
    enum Field : uint8_t
    {
        CHANNEL,
        SENSED_IDLE,
        ACKNOWLEDGED,
        BACKLOGGED,
        FIELD_COUNT
    };

    static uint32_t GetSize(uint32_t channelCount)
    {
        return FIELD_COUNT + 2 * channelCount;
    }

    explicit AccessRow(std::span<const float> row)
        : m_row(row)
    {
    }

    /// The previous slot's result.
    AccessResult GetResult() const
    {
        return {static_cast<int32_t>(m_row[CHANNEL]),
                m_row[SENSED_IDLE] != 0,
                m_row[ACKNOWLEDGED] != 0};
    }

    /// If false, the pair has nothing to send, and its action has no effect.
    bool IsBacklogged() const
    {
        return m_row[BACKLOGGED] != 0;
    }

    /// Per channel: 1 if it was last sensed idle, or -1 if busy, times 0.8 for each slot since.
    std::span<const float> GetIdleTraces() const
    {
        return m_row.subspan(FIELD_COUNT, (m_row.size() - FIELD_COUNT) / 2);
    }

    /// Per channel: the moving average over the pair's transmissions, with a step of 0.2, of 1 if
    /// acknowledged and -1 if not.
    std::span<const float> GetAckTraces() const
    {
        return m_row.last((m_row.size() - FIELD_COUNT) / 2);
    }

  private:
    std::span<const float> m_row;
};

/// The global state of `access`: constants that only the model-based references read.
struct AccessModel
{
    std::vector<ChannelChain> chains; ///< Per channel.
    double falseAlarmProbability = 0;
    double missProbability = 0;

    static AccessModel Decode(std::span<const float> state)
    {
        AccessModel model{{}, state[0], state[1]};
        for (size_t index = 2; index < state.size(); index += 2)
        {
            model.chains.push_back({state[index], state[index + 1]});
        }
        return model;
    }

    std::vector<float> Encode() const
    {
        std::vector state{static_cast<float>(falseAlarmProbability),
                          static_cast<float>(missProbability)};
        for (const ChannelChain& chain : chains)
        {
            state.insert(
                state.end(),
                {static_cast<float>(chain.stayIdle), static_cast<float>(chain.becomeIdle)});
        }
        return state;
    }
};

} // namespace ns3::cognitive
