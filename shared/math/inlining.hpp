#pragma once

#include <cstdint>  // Says which C library this is.

/// Keeps a function that seldom runs out of its callers.
#if defined(__GNUC__)
#define KARTSTEP_NOINLINE [[gnu::noinline]]
#elif defined(_MSC_VER)
#define KARTSTEP_NOINLINE __declspec(noinline)
#else
#define KARTSTEP_NOINLINE
#endif

/// Inlines every call within a function that a tick spends much time in. Only in release builds, because
/// sanitizers take very long to compile the result.
#if defined(__GNUC__) && defined(NDEBUG)
#define KARTSTEP_FLATTEN [[gnu::flatten]]
#else
#define KARTSTEP_FLATTEN
#endif

/// The same, and compiled twice: the loader picks the copy with quicker bit counts and shifts if the
/// processor has them. Both give the same bits. Such a function is never inlined, so this suits only the
/// outermost.
#if defined(NDEBUG) && defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && __GNUC__ >= 12
#define KARTSTEP_FLATTEN_TWICE [[gnu::flatten, gnu::target_clones("arch=x86-64-v3", "default")]]
#else
#define KARTSTEP_FLATTEN_TWICE KARTSTEP_FLATTEN
#endif

namespace kartstep {

/// Asks for memory that will soon be read. It changes no result.
inline void prefetch([[maybe_unused]] const void* address) {
#ifdef __GNUC__
    __builtin_prefetch(address);
#endif
}

}  // namespace kartstep
