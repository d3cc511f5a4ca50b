// SPDX-License-Identifier: GPL-2.0-only

#include "autograd.h"
#include "learn/relu-split.h"

#include <ATen/ops/empty.h>
#include <random>

namespace support
{
namespace
{

at::Tensor
DrawNormalMatrix(std::mt19937_64& random, int64_t rows, int64_t columns)
{
    std::vector<float> values(rows * columns);
    std::normal_distribution<float> normal;
    std::ranges::generate(values, [&] { return normal(random); });
    return MakeTensor(values, {rows, columns});
}

/// Compares all three products with those of `dense` in double precision.
void
ExpectSameProducts(const SparseMatrix& sparse, const at::Tensor& dense, std::mt19937_64& random)
{
    const auto width = static_cast<int64_t>(1 + random() % 150);
    const at::Tensor exact = dense.to(at::kDouble);
    const auto check = [&](auto multiply, const at::Tensor& operand, const at::Tensor& expected) {
        const at::Tensor out = at::empty(expected.sizes()).fill_(NAN);
        (sparse.*multiply)(Matrix::FromTensor(out), Matrix::FromTensor(operand));
        EXPECT_LT(out.sub(expected).abs().max().item<double>(),
                  1e-5 * expected.abs().max().item<double>());
    };
    const at::Tensor right = DrawNormalMatrix(random, dense.size(1), width);
    const at::Tensor left = DrawNormalMatrix(random, dense.size(0), width);
    const at::Tensor product = exact.mm(right.to(at::kDouble));
    check(&SparseMatrix::Multiply, right, product);
    check(&SparseMatrix::MultiplyByTransposed, right.t().contiguous(), product);
    check(&SparseMatrix::PremultiplyByTransposed, left, left.to(at::kDouble).t().mm(exact));
}

TEST(ReluSplit, ProductsEqualThoseOfTheMaskedMatrixForAnyShape)
{
    std::mt19937_64 random(1);
    for (int trial = 0; trial < 30; ++trial)
    {
        const auto rows = static_cast<int64_t>(64 + random() % 100);
        const auto columns = static_cast<int64_t>(128 + random() % 100);
        const auto inputs = static_cast<int64_t>(1 + random() % 4);
        const bool isGradient = trial % 2 == 0;
        const bool isMostlyInactive = trial % 3 == 0;
        const at::Tensor left = DrawNormalMatrix(random, rows, inputs);
        const at::Tensor right = DrawNormalMatrix(random, inputs + 1, columns);
        right[inputs].mul_(isMostlyInactive ? 0 : 8).sub_(3);
        const at::Tensor weights = right.slice(0, 0, inputs);
        const at::Tensor transposed = weights.t().contiguous();
        const at::Tensor activations = left.mm(weights).add(right[inputs]);
        const at::Tensor value = isGradient ? left.mm(weights) : activations;
        const at::Tensor expected = value.mul(activations.gt(0));
        const SparseMatrix* sparse =
            SplitByRelu({Matrix::FromTensor(value),
                         Matrix::FromTensor(left),
                         Matrix::FromTensor(isGradient ? transposed : right),
                         isGradient ? Transpose::RIGHT : Transpose::NONE},
                        Matrix::FromTensor(activations));
        ASSERT_NE(sparse, nullptr) << trial;
        EXPECT_EQ(sparse->rank, isMostlyInactive ? 0 : inputs + (isGradient ? 0 : 1));
        EXPECT_TRUE(value.equal(expected));
        ExpectSameProducts(*sparse, expected, random);
    }
}

TEST(ReluSplit, AMatrixWithoutMajoritiesIsOnlyMasked)
{
    std::mt19937_64 random(2);
    const at::Tensor left = DrawNormalMatrix(random, 64, 100);
    const at::Tensor right = DrawNormalMatrix(random, 100, 128);
    const at::Tensor value = left.mm(right);
    value[3][5] = NAN;
    const at::Tensor expected = value.relu();
    const Matrix matrix = Matrix::FromTensor(value);
    EXPECT_EQ(
        SplitByRelu({matrix, Matrix::FromTensor(left), Matrix::FromTensor(right), Transpose::NONE},
                    matrix),
        nullptr);
    EXPECT_TRUE(value.allclose(expected, 0, 0, /*equal_nan=*/true));
}

} // namespace
} // namespace support
