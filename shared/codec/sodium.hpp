#pragma once

#include <sodium.h>

#include <stdexcept>

// Include this from .cpp files only, so that libsodium's header stays out of ours.

namespace kartstep {

/// Call it before any function of libsodium.
inline void start_sodium() {
    static const bool started = sodium_init() >= 0;
    if (!started) {
        throw std::runtime_error{"libsodium could not start"};
    }
}

}  // namespace kartstep
