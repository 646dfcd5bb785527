#pragma once

namespace kartstep {

/// On Windows, runs a `main` as other systems would: its arguments and the console are UTF-8, and what it
/// prints is not translated.
[[nodiscard]] int run_in_utf8(int argc, const wchar_t* const* argv, int (*run)(int, const char* const*));

}  // namespace kartstep
