#pragma once

#include <cassert>
#include <optional>
#include <string>
#include <utility>

namespace kartstep {

/// Why a value was refused, in words for the person who supplied it.
struct Problem {
    std::string message;
};

/// A value or a problem: how the core, which has no exceptions, refuses bad input.
template <class Value>
class [[nodiscard]] Result {
public:
    Result(Value value) : value_{std::move(value)} {}
    Result(Problem problem) : problem_{std::move(problem)} {}

    explicit operator bool() const { return value_.has_value(); }

    [[nodiscard]] const Value& operator*() const& { return *value_; }
    [[nodiscard]] Value&& operator*() && { return *std::move(value_); }
    [[nodiscard]] const Value* operator->() const { return &*value_; }

    [[nodiscard]] const Problem& problem() const {
        assert(!value_);
        return problem_;
    }

private:
    std::optional<Value> value_;
    Problem problem_;
};

}  // namespace kartstep
