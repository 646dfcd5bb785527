// windows.hpp, and stop_signals.hpp on Windows.
#ifdef _WIN32

#include "tools/cli/windows.hpp"

#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <utility>
#include <vector>

#include "base/paths.hpp"
#include "tools/cli/stop_signals.hpp"

#ifdef __MINGW32__
// Windows' shells leave `*.ksr` to the program.
extern "C" {
int _dowildcard = -1;
}
#endif

namespace kartstep {
namespace {

std::atomic<bool> stop_was_requested;
bool ends_by_signal = false;

}  // namespace

int run_in_utf8(int argc, const wchar_t* const* argv, int (*run)(int, const char* const*)) {
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    std::setvbuf(stderr, nullptr, _IONBF, 0);  // Windows would hold back what goes to a file or a pipe.
    // The console is the shell's too.
    static const UINT page_before = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    std::atexit([] { SetConsoleOutputCP(page_before); });

    std::vector<std::string> texts(static_cast<std::size_t>(argc));
    std::vector<const char*> arguments(texts.size());
    for (std::size_t index = 0; index < texts.size(); ++index) {
        texts[index] = path_text(argv[index]);
        arguments[index] = texts[index].c_str();
    }
    return run(argc, arguments.data());
}

// Windows forgets a handler once it has run, so a second Ctrl+C ends a command that hangs.
StopSignals::StopSignals(Ending ending) {
    stop_was_requested = false;
    ends_by_signal = ending == Ending::by_signal;
    for (const int number : {SIGINT, SIGBREAK}) {
        handlers_before_.emplace_back(number, std::signal(number, [](int) { stop_was_requested = true; }));
    }
}

const std::atomic<bool>& StopSignals::requested() const {
    return stop_was_requested;
}

void StopSignals::release() {
    for (const auto& [number, handler] : std::exchange(handlers_before_, {})) {
        std::signal(number, handler);
    }
    if (ends_by_signal && stop_was_requested) {
        std::exit(static_cast<int>(STATUS_CONTROL_C_EXIT));
    }
}

}  // namespace kartstep

#endif
