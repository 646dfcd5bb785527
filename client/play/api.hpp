#pragma once

#include <kartstep.h>

#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

// Ownership and errors of the C API, in C++.

namespace kartstep::play {

inline constexpr double tick_seconds = 1.0 / int{KARTSTEP_TICKS_PER_SECOND};

struct FreeHandle {
    void operator()(kartstep_session* session) const { kartstep_session_free(session); }
    void operator()(kartstep_track* track) const { kartstep_track_free(track); }
};
using SessionHandle = std::unique_ptr<kartstep_session, FreeHandle>;
using TrackHandle = std::unique_ptr<kartstep_track, FreeHandle>;

/// False for `KARTSTEP_NONE`. An error is thrown as `std::runtime_error`, in the library's words.
inline bool check(kartstep_status status) {
    if (status < 0) {
        throw std::runtime_error{kartstep_last_error()};
    }
    return status == KARTSTEP_OK;
}

/// What `function` writes to its last argument, or nothing for `KARTSTEP_NONE`.
template <class Struct, class Function, class... Arguments>
std::optional<Struct> get(Function function, Arguments... arguments) {
    Struct filled{.size = sizeof(Struct)};
    return check(function(arguments..., &filled)) ? std::optional{filled} : std::nullopt;
}

/// The same for each index, which follows `arguments`.
template <class Struct, class Function, class... Arguments>
std::vector<Struct> get_all(Function function, Arguments... arguments) {
    std::vector<Struct> all;
    while (const auto next = get<Struct>(function, arguments..., static_cast<std::uint32_t>(all.size()))) {
        all.push_back(*next);
    }
    return all;
}

/// The handle that `function` makes.
template <class Handle, class Function, class... Arguments>
Handle open(Function function, Arguments... arguments) {
    typename Handle::pointer made = nullptr;
    check(function(arguments..., &made));
    return Handle{made};
}

/// For `kartstep_builtin_track` or `kartstep_builtin_game`.
inline std::vector<std::string> built_in_names(kartstep_status (*list)(std::uint32_t, const char**)) {
    std::vector<std::string> names;
    const char* name = nullptr;
    while (check(list(static_cast<std::uint32_t>(names.size()), &name))) {
        names.emplace_back(name);
    }
    return names;
}

}  // namespace kartstep::play
