#pragma once

/// Inlines every call within a function that a tick spends much time in. Only in release builds, because
/// sanitizers take very long to compile the result.
#if defined(__GNUC__) && defined(NDEBUG)
#define KARTSTEP_FLATTEN [[gnu::flatten]]
#else
#define KARTSTEP_FLATTEN
#endif
