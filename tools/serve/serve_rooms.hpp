#pragma once

#include "tools/serve/serve_options.hpp"

// The options of `serve` that set its rooms' rules. These throw `InputError`.

namespace kartstep {

void declare_room_options(const Options& command, ServeOptions& target);

/// The rules of quick matches, which are also the defaults of other rooms; all but their cup.
[[nodiscard]] RoomSpec usual_room(const ServeOptions& options);
/// Once the catalog has the tracks that it may name.
void add_usual_cup(const ServeOptions& options, Catalog& catalog);

}  // namespace kartstep
