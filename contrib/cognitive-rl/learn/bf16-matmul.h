// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "matmul.h"

#if defined(COGNITIVE_ONEDNN) && defined(__x86_64__)
#define COGNITIVE_CPU_BF16
#endif

namespace ns3::cognitive::learn
{

/// Whether this CPU multiplies bf16 faster than fp32.
bool CpuHasBf16();

#ifdef COGNITIVE_CPU_BF16

/// The operation fused into a matmul's store, which saves a pass over the output.
enum class Epilogue
{
    NONE,
    BIAS,
    BIAS_AND_RELU
};

/// Multiply with both operands rounded to bf16. Requires CpuHasBf16().
void MultiplyInBf16(const Matrix& out,
                    const Matrix& left,
                    const Matrix& right,
                    Transpose transpose,
                    Epilogue epilogue = Epilogue::NONE,
                    float* bias = nullptr);

#endif

} // namespace ns3::cognitive::learn
