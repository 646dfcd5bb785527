#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "handling/input.hpp"

namespace kartstep::learning {

/// A growing list whose copies share all but their last few inputs, so that a search can branch from a long
/// race as cheaply as from a short one.
class InputHistory {
public:
    void append(std::span<const Input> inputs);

    /// Oldest first.
    [[nodiscard]] std::vector<Input> all() const;

private:
    struct Block;

    std::shared_ptr<const Block> sealed_;  ///< The newest, which leads to the others.
    std::vector<Input> recent_;
};

}  // namespace kartstep::learning
