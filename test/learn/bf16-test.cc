// SPDX-License-Identifier: GPL-2.0-only

#include "learn/bf16-matmul.h"
#include "learn/cognitive-learn-runtime.h"
#include "learn/kernels.h"

#include <ATen/ops/randn.h>
#include <gtest/gtest.h>

namespace support
{

using namespace ns3::cognitive::learn;

constexpr std::array TRANSPOSES{Transpose::NONE, Transpose::LEFT, Transpose::RIGHT};

class InBf16 : public testing::Test
{
  protected:
    void SetUp() override
    {
        if (!CpuHasBf16())
        {
            GTEST_SKIP() << "this CPU has no bf16";
        }
        SetRuntime({1, "cpu", true});
    }

    void TearDown() override
    {
        SetRuntime(m_before);
    }

    static at::Tensor MultiplyRounded(const at::Tensor& a, const at::Tensor& b)
    {
        return a.to(at::kBFloat16).to(at::kFloat).mm(b.to(at::kBFloat16).to(at::kFloat));
    }

    static void MultiplyStoredAs(Transpose transpose,
                                 const at::Tensor& out,
                                 const at::Tensor& a,
                                 const at::Tensor& b)
    {
        const at::Tensor left = transpose == Transpose::LEFT ? a.t().contiguous() : a;
        const at::Tensor right = transpose == Transpose::RIGHT ? b.t().contiguous() : b;
        Multiply(Matrix::FromTensor(out),
                 Matrix::FromTensor(left),
                 Matrix::FromTensor(right),
                 transpose);
    }

  private:
    Runtime m_before = GetRuntime();
};

TEST_F(InBf16, MatmulRoundsOperandsButAccumulatesInFp32)
{
    // Large batches are padded. Descending sizes detect stale values in the padding.
    for (const auto& [rows, depth] : {std::pair{531, 545}, {515, 513}, {257, 300}, {70, 90}})
    {
        const at::Tensor a = at::randn({rows, depth});
        const at::Tensor b = at::randn({depth, 50});
        for (const Transpose transpose : TRANSPOSES)
        {
            const at::Tensor buffer = at::randn({rows + 1, 50});
            const at::Tensor guardRow = buffer[rows].clone();
            const at::Tensor out = buffer.narrow(0, 0, rows);
            MultiplyStoredAs(transpose, out, a, b);
            EXPECT_TRUE(out.allclose(MultiplyRounded(a, b), 1e-4, 1e-4)) << rows;
            EXPECT_FALSE(out.allclose(a.mm(b), 1e-4, 1e-4)) << rows;
            EXPECT_TRUE(buffer[rows].equal(guardRow)) << rows;
        }
    }
}

TEST_F(InBf16, ALayerAddsItsBiasUnrounded)
{
    const at::Tensor weights = at::randn({90, 50});
    const at::Tensor bias = at::randn({1, 50});
    for (const auto& [rows, relu] : {std::pair{70, false}, {70, true}, {300, true}})
    {
        const at::Tensor in = at::randn({rows, 90});
        const at::Tensor out = at::randn({rows, 50});
        ApplyLayer(Matrix::FromTensor(out),
                   Matrix::FromTensor(in),
                   Matrix::FromTensor(weights),
                   Matrix::FromTensor(bias),
                   relu);
        const at::Tensor sums = MultiplyRounded(in, weights).add(bias);
        EXPECT_TRUE(out.allclose(relu ? sums.relu() : sums, 1e-4, 1e-4)) << rows;
    }
}

TEST_F(InBf16, NarrowMatmulStaysInFp32)
{
    for (const int64_t rows : {1, 2, 70})
    {
        for (const int64_t columns : {1, 2, 3})
        {
            const at::Tensor a = at::randn({rows, 90});
            const at::Tensor b = at::randn({90, columns});
            for (const Transpose transpose : TRANSPOSES)
            {
                const at::Tensor out = at::randn({rows, columns});
                MultiplyStoredAs(transpose, out, a, b);
                EXPECT_TRUE(out.allclose(a.mm(b), 1e-4, 1e-4)) << rows << " by " << columns;
            }
        }
    }
}

TEST_F(InBf16, TanhKeepsFp32sAccuracyAndItsRange)
{
    for (const int64_t count : {1, 61, 5000})
    {
        const at::Tensor values = at::randn(count).mul(8);
        const at::Tensor expected = values.to(at::kDouble).tanh();
        ApplyTanh(values);
        EXPECT_TRUE(values.to(at::kDouble).allclose(expected, 1e-6, 0));
        EXPECT_LE(values.abs().max().item().toDouble(), 1);
    }
}

} // namespace support
