#pragma once

#include <string>

#include "client/play/outing.hpp"

namespace kartstep::play {

/// What `--trace` prints, for scripts.
class Trace {
public:
    /// A line of JSON on stdout, unless it would repeat the last.
    void print(const Outing& outing);

private:
    std::string printed_;
};

}  // namespace kartstep::play
