#pragma once

#include "base/output_file.hpp"

namespace kartstep {

/// A replay replaces another only if that one is certainly no server's record of a race.
extern const FileKind replay_file;

}  // namespace kartstep
