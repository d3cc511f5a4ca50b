// SPDX-License-Identifier: GPL-2.0-only

#include "replay-buffer.h"

#include <array>
#include <numeric>

namespace ns3::cognitive::learn
{

ReplayBuffer::ReplayBuffer(uint32_t capacity,
                           int64_t features,
                           int64_t actionSize,
                           int64_t maskSize)
    : m_capacity(capacity),
      m_offsets{0, features, actionSize, 1, 1, features, maskSize}
{
    std::partial_sum(m_offsets.begin(), m_offsets.end(), m_offsets.begin());
}

void
ReplayBuffer::Add(std::span<const float> state,
                  std::span<const float> action,
                  float reward,
                  float discount,
                  std::span<const float> nextState,
                  std::span<const uint8_t> nextActionMask)
{
    const size_t start = m_added++ % m_capacity * m_offsets[FIELD_COUNT];
    m_rows.resize(GetSize() * m_offsets[FIELD_COUNT]);
    const auto store = [&](Field field, const auto& values) {
        std::ranges::copy(values, m_rows.data() + start + m_offsets[field]);
    };
    store(STATE, state);
    store(ACTION, action);
    store(REWARD, std::array{reward});
    store(DISCOUNT, std::array{discount});
    store(NEXT_STATE, nextState);
    store(NEXT_ACTION_MASK, nextActionMask);
}

void
ReplayBuffer::SerializeState(const StateArchive& archive)
{
    archive.Serialize("added", m_added);
    m_rows.resize(GetSize() * m_offsets[FIELD_COUNT]);
    archive.Serialize("rows", std::span(m_rows));
}

void
ReplayBuffer::Sample(uint32_t count, std::mt19937_64& random)
{
    const int64_t width = m_offsets[FIELD_COUNT];
    m_batch.resize(count * width);
    for (uint32_t i = 0; i < count; ++i)
    {
        std::copy_n(&m_rows[SampleIndex(random) * width], width, &m_batch[i * width]);
    }
}

void
ReplayBuffer::CopyField(Field field, const Matrix& out) const
{
    for (int64_t i = 0; i < out.rows; ++i)
    {
        std::ranges::copy(Get(field, i), out.Row(i));
    }
}

} // namespace ns3::cognitive::learn
