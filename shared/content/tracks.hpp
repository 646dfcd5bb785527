#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "codec/track_codec.hpp"

// A released track never changes, because replays name it by its hash. Each is baked on first use and
// then shared; any thread may ask.

namespace kartstep {

inline constexpr std::string_view default_track_name = "meadow";

/// The circuits, shortest first, and then the others.
[[nodiscard]] std::vector<std::string> builtin_track_names();
[[nodiscard]] std::vector<std::string> builtin_track_names(Layout layout);

/// Whether the name begins with `random:`.
[[nodiscard]] bool is_generated_track(std::string_view name);

/// Also `random:SEED`, which is made anew at each call and not kept. Throws `InputError` for a bad seed.
[[nodiscard]] std::optional<LoadedTrack> builtin_track(std::string_view name);
/// Never a generated track, whose seed no hash tells.
[[nodiscard]] std::optional<LoadedTrack> builtin_track(const Digest& hash);

}  // namespace kartstep
