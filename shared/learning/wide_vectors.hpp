#pragma once

#include "math/inlining.hpp"

/// As `KARTSTEP_FLATTEN_TWICE`, for floating point. The second copy has vectors of eight but no fused
/// multiply-add, which rounds differently, so both give the same bits.
#if defined(NDEBUG) && defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#define KARTSTEP_WIDE_VECTORS [[gnu::flatten, gnu::target_clones("avx2", "default")]]
#else
#define KARTSTEP_WIDE_VECTORS KARTSTEP_FLATTEN
#endif
