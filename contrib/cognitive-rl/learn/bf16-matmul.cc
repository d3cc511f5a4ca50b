// SPDX-License-Identifier: GPL-2.0-only

#include "bf16-matmul.h"

#ifdef COGNITIVE_CPU_BF16
#include <cstring>
#include <dnnl.hpp>
#include <immintrin.h>
#include <map>
#endif

namespace ns3::cognitive::learn
{

#ifdef COGNITIVE_CPU_BF16

namespace
{

/// `to` must be padded to a multiple of 16 values.
__attribute__((target("avx512f,avx512bf16"))) void
RoundToBf16(const Matrix& from, uint16_t* to)
{
    const float* values = from.data;
    const int64_t count = from.rows * from.columns;
    for (int64_t i = 0; i < count; i += 16)
    {
        const auto mask = static_cast<__mmask16>(count - i >= 16 ? 0xffff : (1 << (count - i)) - 1);
        const __m256bh rounded = _mm512_cvtneps_pbh(_mm512_maskz_loadu_ps(mask, values + i));
        std::memcpy(to + i, &rounded, sizeof rounded);
    }
}

/// Compiling a kernel costs as much as a large matmul, and kernels are cached. So large batches are
/// padded to one of eight sizes per power of two.
int64_t
PadBatchSize(int64_t rows)
{
    constexpr int64_t MAX_UNPADDED = 256;
    int64_t step = 1;
    while (rows > MAX_UNPADDED && rows > 16 * step)
    {
        step *= 2;
    }
    return (rows + step - 1) / step * step;
}

/// Converts `values` to bf16 in `buffer`, and pads with zeros to `rows` rows.
void*
ConvertAndPad(const Matrix& values, int64_t rows, at::Tensor& buffer)
{
    auto* rounded =
        static_cast<uint16_t*>(Reserve(buffer, rows * values.columns + 16, at::kBFloat16));
    RoundToBf16(values, rounded);
    std::fill(rounded + values.rows * values.columns, rounded + rows * values.columns, 0);
    return rounded;
}

/// One thread's cache of oneDNN kernels by shape, and its buffers for the bf16 operands.
class Bf16Multiplier
{
  public:
    void Multiply(const Matrix& out,
                  const Matrix& left,
                  const Matrix& right,
                  Transpose transpose,
                  Epilogue epilogue,
                  float* bias)
    {
        // The batch dimension is the left operand's rows. If transposed, it is the reduction axis.
        const int64_t batch = PadBatchSize(left.rows);
        const bool overBatch = transpose == Transpose::LEFT;
        const int64_t rows = overBatch ? out.rows : batch;
        const Shape shape{rows, out.columns, overBatch ? batch : left.columns, transpose, epilogue};
        const auto [entry, isNew] = m_kernels.try_emplace(shape);
        Kernel& kernel = entry->second;
        if (isNew)
        {
            kernel = Compile(shape);
        }
        void* sums = rows == out.rows ? out.data : Reserve(m_sums, rows * out.columns, at::kFloat);
        kernel.arguments[DNNL_ARG_SRC].set_data_handle(ConvertAndPad(left, batch, m_left));
        kernel.arguments[DNNL_ARG_WEIGHTS].set_data_handle(
            ConvertAndPad(right, overBatch ? batch : right.rows, m_right));
        kernel.arguments[DNNL_ARG_DST].set_data_handle(sums);
        if (epilogue != Epilogue::NONE)
        {
            kernel.arguments[DNNL_ARG_BIAS].set_data_handle(bias);
        }
        kernel.product.execute(m_stream, kernel.arguments);
        m_stream.wait();
        if (sums != out.data)
        {
            std::copy_n(static_cast<const float*>(sums), out.rows * out.columns, out.data);
        }
    }

  private:
    using Shape = std::tuple<int64_t, int64_t, int64_t, Transpose, Epilogue>;

    struct Kernel
    {
        dnnl::matmul product;
        std::unordered_map<int, dnnl::memory> arguments;
    };

    Kernel Compile(const Shape& shape) const
    {
        const auto [rows, columns, depth, transpose, epilogue] = shape;
        using Memory = dnnl::memory;
        const auto layout = [](bool transposed) {
            return transposed ? Memory::format_tag::ba : Memory::format_tag::ab;
        };
        const Memory::desc left({rows, depth},
                                Memory::data_type::bf16,
                                layout(transpose == Transpose::LEFT));
        const Memory::desc right({depth, columns},
                                 Memory::data_type::bf16,
                                 layout(transpose == Transpose::RIGHT));
        const Memory::desc out({rows, columns}, Memory::data_type::f32, layout(false));
        const Memory::desc bias =
            epilogue == Epilogue::NONE
                ? Memory::desc()
                : Memory::desc({1, columns}, Memory::data_type::f32, layout(false));
        dnnl::post_ops activation;
        if (epilogue == Epilogue::BIAS_AND_RELU)
        {
#if DNNL_VERSION_MAJOR >= 3
            activation.append_eltwise(dnnl::algorithm::eltwise_relu, 0, 0);
#else
            activation.append_eltwise(1, dnnl::algorithm::eltwise_relu, 0, 0);
#endif
        }
        dnnl::primitive_attr attributes;
        attributes.set_post_ops(activation);
#if DNNL_VERSION_MAJOR >= 3
        const dnnl::matmul::primitive_desc plan(m_engine, left, right, bias, out, attributes);
#else
        const dnnl::matmul::primitive_desc plan({left, right, bias, out}, attributes, m_engine);
#endif
        Kernel kernel{dnnl::matmul(plan),
                      {{DNNL_ARG_SRC, {left, m_engine, nullptr}},
                       {DNNL_ARG_WEIGHTS, {right, m_engine, nullptr}},
                       {DNNL_ARG_DST, {out, m_engine, nullptr}}}};
        if (epilogue != Epilogue::NONE)
        {
            kernel.arguments[DNNL_ARG_BIAS] = {bias, m_engine, nullptr};
        }
        return kernel;
    }

    dnnl::engine m_engine{dnnl::engine::kind::cpu, 0};
    dnnl::stream m_stream{m_engine};
    std::map<Shape, Kernel> m_kernels;
    at::Tensor m_left;
    at::Tensor m_right;
    at::Tensor m_sums;
};

} // namespace

void
MultiplyInBf16(const Matrix& out,
               const Matrix& left,
               const Matrix& right,
               Transpose transpose,
               Epilogue epilogue,
               float* bias)
{
    thread_local Bf16Multiplier multiplier;
    multiplier.Multiply(out, left, right, transpose, epilogue, bias);
}

#endif

bool
CpuHasBf16()
{
#ifdef COGNITIVE_CPU_BF16
    // Each oneDNN ISA value includes the bits of its subsets.
    return (dnnl_get_effective_cpu_isa() & dnnl_cpu_isa_avx512_core_bf16) ==
           dnnl_cpu_isa_avx512_core_bf16;
#else
    return false;
#endif
}

} // namespace ns3::cognitive::learn
