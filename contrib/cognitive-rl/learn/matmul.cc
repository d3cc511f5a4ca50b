// SPDX-License-Identifier: GPL-2.0-only

#include "matmul.h"

#include "bf16-matmul.h"
#include "cognitive-learn-runtime.h"
#include "kernels.h"

#include <ATen/ops/mm.h>

#ifdef COGNITIVE_ONEDNN
#include <dnnl.h>
#endif

namespace ns3::cognitive::learn
{

namespace
{

/// Below this size in any dimension, converting to bf16 costs more than it saves. This also keeps
/// the input and output layers in fp32.
constexpr int64_t MIN_BF16_DIMENSION = 48;

bool
UsesBf16(const Matrix& out, int64_t depth)
{
    return GetRuntime().bf16 && std::min({out.rows, out.columns, depth}) >= MIN_BF16_DIMENSION;
}

} // namespace

void
Multiply(const Matrix& out, const Matrix& left, const Matrix& right, Transpose transpose)
{
    const bool leftTransposed = transpose == Transpose::LEFT;
    const bool rightTransposed = transpose == Transpose::RIGHT;
    const int64_t depth = leftTransposed ? left.rows : left.columns;
    const bool bf16 = UsesBf16(out, depth);
#ifdef COGNITIVE_CPU_BF16
    if (out.device.is_cpu() && bf16)
    {
        MultiplyInBf16(out, left, right, transpose);
        return;
    }
#endif
#ifdef COGNITIVE_ONEDNN
    if (out.device.is_cpu())
    {
        // Two single-column calls take half the time of one two-column call. That changes the
        // summation order, so fp32 avoids it to reproduce the documented results.
        const int64_t width =
            GetRuntime().bf16 && out.columns == 2 && !rightTransposed ? 1 : out.columns;
        dnnl_status_t status = dnnl_success;
        for (int64_t first = 0; first < out.columns && status == dnnl_success; first += width)
        {
            status = dnnl_sgemm(leftTransposed ? 'T' : 'N',
                                rightTransposed ? 'T' : 'N',
                                out.rows,
                                width,
                                depth,
                                1,
                                left.data,
                                left.columns,
                                right.data + first,
                                right.columns,
                                0,
                                out.data + first,
                                out.columns);
        }
        // A LibTorch with a static oneDNN exports symbols that disable the shared one's kernels.
        if (status != dnnl_unimplemented)
        {
            TORCH_CHECK(status == dnnl_success, "dnnl_sgemm failed");
            return;
        }
    }
#endif
    const at::Tensor a = leftTransposed ? left.AsTensor().t() : left.AsTensor();
    const at::Tensor b = rightTransposed ? right.AsTensor().t() : right.AsTensor();
    at::Tensor product = out.AsTensor();
    if (bf16)
    {
        product.copy_(at::mm(a.to(at::kBFloat16), b.to(at::kBFloat16)));
    }
    else
    {
        at::mm_out(product, a, b);
    }
}

void
ApplyLayer(const Matrix& out,
           const Matrix& in,
           const Matrix& weights,
           const Matrix& bias,
           bool relu)
{
#ifdef COGNITIVE_CPU_BF16
    if (out.device.is_cpu() && UsesBf16(out, in.columns))
    {
        MultiplyInBf16(out,
                       in,
                       weights,
                       Transpose::NONE,
                       relu ? Epilogue::BIAS_AND_RELU : Epilogue::BIAS,
                       bias.data);
        return;
    }
#endif
    Multiply(out, in, weights, Transpose::NONE);
    AddBias(out, bias, relu);
}

} // namespace ns3::cognitive::learn
