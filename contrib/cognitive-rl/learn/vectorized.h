// SPDX-License-Identifier: GPL-2.0-only

#pragma once

// Both macros compile a function for several instruction sets, and dispatch at load time.
// VECTORIZED_WITH_FMA also fuses products and sums, so its rounding depends on the CPU.
#if defined(__x86_64__) && defined(__GNUC__) && !defined(__clang__) && defined(__ELF__)
#define VECTORIZED __attribute__((target_clones("avx512f", "avx2", "default")))
#define VECTORIZED_WITH_FMA                                                                        \
    __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default"),                   \
                   optimize("fp-contract=fast")))
#else
#define VECTORIZED
#define VECTORIZED_WITH_FMA
#endif

// Asserts that the next loop's iterations are independent, although its pointers may be equal.
#ifdef __clang__
#define INDEPENDENT_ITERATIONS
#else
#define INDEPENDENT_ITERATIONS _Pragma("GCC ivdep")
#endif
