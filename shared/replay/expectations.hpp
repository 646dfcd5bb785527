#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "codec/signature.hpp"
#include "race/setup.hpp"
#include "replay/verdict.hpp"

namespace kartstep {

/// So much that nothing reaches it.
inline constexpr std::uint32_t budget_max = 1'000'000;

/// What a leaderboard asks of a replay, beyond that it reproduces.
struct Expectations {
    std::vector<PublicKey> trusted{};  ///< Servers whose signature makes it `witnessed`, at any cost.
    std::vector<Digest> rules{};       ///< If there are any, its rules hash must be one of them.
    std::size_t karts = 1;             ///< A kart is ranked only from a race of at most this many.
    std::uint32_t budget = 1;  ///< How many times the default work it may take, from 1 to `budget_max`.

    /// Once any server is trusted, `reproduced` is not enough.
    [[nodiscard]] bool accepts(Verdict verdict) const {
        return verdict == Verdict::witnessed || (verdict == Verdict::reproduced && trusted.empty());
    }
};

}  // namespace kartstep
