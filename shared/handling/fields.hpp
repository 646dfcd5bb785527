#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <limits>
#include <span>
#include <string_view>
#include <type_traits>

#include "handling/packed_decimal.hpp"
#include "math/angle.hpp"
#include "math/exact.hpp"
#include "math/fixed.hpp"
#include "math/soft_float.hpp"

// Every struct of state or tuning lists its fields once, in a static `describe(self, visit)` that calls
// `visit(Field, self.member)`. Hashes, snapshots, diffs, range checks and vehicle files all come from it.

namespace kartstep {

/// How people write a field's raw value. `binary32` and `binary64` are an `Exact` of that precision.
enum class Notation : std::uint8_t {
    integer,
    boolean,
    choice,
    fixed,
    angle,
    binary32,
    binary64,
    decimal,
    float32
};

[[nodiscard]] constexpr std::int64_t to_raw(auto value) {
    if constexpr (requires { value.raw(); }) {
        return value.raw();
    } else {
        return static_cast<std::int64_t>(value);
    }
}

template <class Value>
[[nodiscard]] constexpr Value from_raw(std::int64_t raw) {
    if constexpr (requires { Value::from_raw(raw); }) {
        return Value::from_raw(raw);
    } else {
        return static_cast<Value>(raw);
    }
}

struct Field {
    std::string_view name;
    Notation notation = Notation::integer;
    std::int64_t min = 0;  ///< Raw and inclusive. Nothing within the range can overflow a step.
    std::int64_t max = 0;
    std::string_view help;  ///< Meaning and unit, for tuning.
    std::span<const std::string_view>
        choices;       ///< Names of the values 0 and up. An integer may have them too.
    int element = -1;  ///< Position in an array of this name, if it is one.
    int since = 1;     ///< The physics version that added it. Earlier versions neither hash nor store it.

    [[nodiscard]] constexpr bool allows(std::int64_t raw) const { return raw >= min && raw <= max; }

    [[nodiscard]] constexpr Field at(std::size_t index) const {
        Field field = *this;
        field.element = static_cast<int>(index);
        return field;
    }

    [[nodiscard]] constexpr Field added_in(int physics_version) const {
        Field field = *this;
        field.since = physics_version;
        return field;
    }
};

namespace field {

[[nodiscard]] constexpr Field integer(std::string_view name, std::int64_t min, std::int64_t max,
                                      std::string_view help = {}) {
    return {name, Notation::integer, min, max, help};
}
[[nodiscard]] constexpr Field boolean(std::string_view name, std::string_view help = {}) {
    return {name, Notation::boolean, 0, 1, help};
}
[[nodiscard]] constexpr Field choice(std::string_view name, std::span<const std::string_view> choices,
                                     std::string_view help = {}) {
    return {name, Notation::choice, 0, static_cast<std::int64_t>(choices.size()) - 1, help, choices};
}
[[nodiscard]] constexpr Field fixed(std::string_view name, Fixed min, Fixed max, std::string_view help = {}) {
    return {name, Notation::fixed, min.raw(), max.raw(), help};
}
[[nodiscard]] constexpr Field angle(std::string_view name) {
    return {name, Notation::angle, std::numeric_limits<std::int32_t>::min(),
            std::numeric_limits<std::int32_t>::max()};
}
[[nodiscard]] constexpr Field binary32(std::string_view name, Exact min, Exact max,
                                       std::string_view help = {}) {
    return {name, Notation::binary32, min.raw(), max.raw(), help};
}
[[nodiscard]] constexpr Field binary64(std::string_view name, Exact min, Exact max,
                                       std::string_view help = {}) {
    return {name, Notation::binary64, min.raw(), max.raw(), help};
}
[[nodiscard]] constexpr Field float32(std::string_view name, Float32 min, Float32 max,
                                      std::string_view help = {}) {
    return {name, Notation::float32, min.raw(), max.raw(), help};
}
[[nodiscard]] constexpr Field decimal(std::string_view name, Decimal min, Decimal max,
                                      std::string_view help = {}) {
    return {name, Notation::decimal, PackedDecimal{min}.raw(), PackedDecimal{max}.raw(), help};
}

}  // namespace field
}  // namespace kartstep
