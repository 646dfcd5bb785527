#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "handling/fields.hpp"
#include "handling/model.hpp"
#include "math/result.hpp"

// Any model's tuning as a list of named values: what files, the wire and `--set` work with.

namespace kartstep {

struct FieldValue {
    Field field;
    std::int64_t raw = 0;
};

/// `accel[3]` for an element of an array, and otherwise the name.
[[nodiscard]] std::string field_key(const Field& field);

/// Whether `key` is the field's, or that of the array it belongs to.
[[nodiscard]] bool names_field(std::string_view key, const Field& field);

/// As a person would write it. For tuning, `parse_field` reads it back exactly.
[[nodiscard]] std::string field_text(const Field& field, std::int64_t raw);

/// Decimals are read exactly. A problem names the key and what it accepts.
[[nodiscard]] Result<std::int64_t> parse_field(const Field& field, std::string_view text);

/// Why the field cannot hold `raw`, if it cannot.
[[nodiscard]] std::optional<Problem> check_field(const Field& field, std::int64_t raw);

/// The defaults of the model at `index` of `Models::names`, which must exist.
[[nodiscard]] Tuning default_tuning(std::size_t index);

/// In the order of the model's description.
[[nodiscard]] std::vector<FieldValue> tuning_fields(const Tuning& tuning, int physics_version);

/// The reverse of `tuning_fields`, with every value checked.
[[nodiscard]] Result<Tuning> tuning_from_raw(std::size_t model, std::span<const std::int64_t> values,
                                             int physics_version);

/// Sets a field, or a whole array from a list with commas. After a problem the tuning is as it was.
[[nodiscard]] std::optional<Problem> set_tuning(Tuning& tuning, std::string_view key, std::string_view text);

}  // namespace kartstep
