// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "cognitive-state-archive.h"
#include "matrix.h"

#include <random>

namespace ns3::cognitive::learn
{

/// A ring buffer of transitions, sampled uniformly. Each field of a transition is a row of floats.
class ReplayBuffer
{
  public:
    enum Field
    {
        STATE,
        ACTION,
        REWARD,
        DISCOUNT,
        NEXT_STATE,
        NEXT_ACTION_MASK,
        FIELD_COUNT
    };

    ReplayBuffer(uint32_t capacity, int64_t features, int64_t actionSize, int64_t maskSize = 0);

    /// A discount of 0 marks a terminal state.
    void Add(std::span<const float> state,
             std::span<const float> action,
             float reward,
             float discount,
             std::span<const float> nextState,
             std::span<const uint8_t> nextActionMask = {});

    uint64_t GetSize() const
    {
        return std::min<uint64_t>(m_added, m_capacity);
    }

    uint32_t GetCapacity() const
    {
        return m_capacity;
    }

    /// Returns the number of calls to Add.
    uint64_t GetAddedCount() const
    {
        return m_added;
    }

    int64_t GetRowWidth() const
    {
        return m_offsets[FIELD_COUNT];
    }

    /// Returns the stored transitions, each with its fields in the order of Field.
    std::span<const float> GetRows() const
    {
        return m_rows;
    }

    uint64_t SampleIndex(std::mt19937_64& random) const
    {
        return random() % GetSize();
    }

    /// Samples a batch, with replacement.
    void Sample(uint32_t count, std::mt19937_64& random);

    /// Returns a field of transition i of the batch.
    std::span<const float> Get(Field field, int64_t i) const
    {
        return {m_batch.data() + i * m_offsets[FIELD_COUNT] + m_offsets[field],
                static_cast<size_t>(m_offsets[field + 1] - m_offsets[field])};
    }

    /// Copies a field of the whole batch into the first columns of a matrix.
    void CopyField(Field field, const Matrix& out) const;

    void SerializeState(const StateArchive& archive);

  private:
    uint32_t m_capacity;
    std::vector<int64_t> m_offsets;
    std::vector<float> m_rows;
    uint64_t m_added = 0;
    std::vector<float> m_batch; ///< Contiguous copy of the sampled rows.
};

} // namespace ns3::cognitive::learn
