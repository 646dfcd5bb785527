#pragma once

#include <string>

#include "client/play/game_session.hpp"

namespace kartstep::play {

/// What `--trace` prints, for scripts.
class Trace {
public:
    /// A line of JSON on stdout, unless it would repeat the last.
    void print(const GameSession& session);

private:
    std::string printed_;
};

}  // namespace kartstep::play
