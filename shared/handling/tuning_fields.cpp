#include "handling/tuning_fields.hpp"

#include <algorithm>
#include <utility>

#include "math/decimal.hpp"
#include "track/physics.hpp"

namespace kartstep {
namespace {

constexpr std::array<std::string_view, 2> boolean_names{"false", "true"};

/// Empty for a field that holds a number.
std::span<const std::string_view> words_of(const Field& field) {
    if (field.notation == Notation::boolean) {
        return boolean_names;
    }
    return field.notation == Notation::choice ? field.choices : std::span<const std::string_view>{};
}

/// Lower-case letters and digits only, so that `block-5` finds `Block 5`.
std::string simplified(std::string_view name) {
    std::string letters;
    for (const char letter : name) {
        if (letter != ' ' && letter != '-' && letter != '_') {
            letters += letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
        }
    }
    return letters;
}

std::string listed(std::span<const std::string_view> words) {
    std::string list;
    for (std::size_t i = 0; i < words.size(); ++i) {
        list += i == 0 ? "" : i + 1 < words.size() ? ", " : " or ";
        list += words[i];
    }
    return list;
}

bool is_binary(const Field& field) {
    return field.notation == Notation::binary32 || field.notation == Notation::binary64;
}

Precision precision_of(const Field& field) {
    return field.notation == Notation::binary32 ? Precision::binary32 : Precision::binary64;
}

Problem out_of_range(const Field& field) {
    const std::string start = field_key(field) + " must be ";
    if (!words_of(field).empty()) {
        return {start + listed(words_of(field))};
    }
    return {start + (field.notation == Notation::integer ? "a whole number" : "a number") + " from " +
            field_text(field, field.min) + " to " + field_text(field, field.max) +
            (field.choices.empty() ? "" : ", or by name " + listed(field.choices))};
}

std::optional<std::int64_t> parse_number(const Field& field, Decimal number) {
    if (field.notation == Notation::decimal) {
        return PackedDecimal{number}.raw();
    }
    if (field.notation == Notation::float32) {
        const std::optional<Float32> value = to_float32(number);
        return value ? std::optional{value->raw()} : std::nullopt;
    }
    if (is_binary(field)) {
        const std::optional<Exact> value = to_exact(number, precision_of(field));
        return value ? std::optional{value->raw()} : std::nullopt;
    }
    const std::optional<Fixed> value = to_fixed(number);
    if (!value) {
        return std::nullopt;
    }
    if (field.notation == Notation::integer) {
        return number.exponent >= 0 ? std::optional{value->floor()} : std::nullopt;
    }
    return field.notation == Notation::angle ? Angle::from_degrees(*value).raw() : value->raw();
}

void describe_tuning(auto& tuning, auto&& visit) {
    with_model(tuning, [&]<class M>(M, auto& own) { M::Tuning::describe(own, visit); });
}

void assign(Tuning& tuning, std::span<const std::int64_t> values, int physics_version) {
    std::size_t next = 0;
    describe_tuning(tuning, [&]<class Value>(const Field& field, Value& value) {
        if (physics_of(physics_version).has(field.since)) {
            value = from_raw<Value>(values[next++]);
        }
    });
}

/// The items of `[1, 2]` or `1,2`.
std::vector<std::string_view> split_list(std::string_view text) {
    constexpr std::string_view separators = "[], ";
    std::vector<std::string_view> items;
    for (std::size_t start = 0;
         (start = text.find_first_not_of(separators, start)) != std::string_view::npos;) {
        start += items.emplace_back(text.substr(start, text.find_first_of(separators, start) - start)).size();
    }
    return items;
}

}  // namespace

std::string field_key(const Field& field) {
    const std::string name{field.name};
    return field.element < 0 ? name : name + '[' + std::to_string(field.element) + ']';
}

bool names_field(std::string_view key, const Field& field) {
    return key == field.name || key == field_key(field);
}

std::string field_text(const Field& field, std::int64_t raw) {
    if (!words_of(field).empty() && field.allows(raw)) {
        return std::string{words_of(field)[static_cast<std::size_t>(raw)]};
    }
    if (is_binary(field)) {
        return to_string(Exact::from_raw(raw), precision_of(field));
    }
    if (field.notation == Notation::decimal) {
        return to_string(PackedDecimal::from_raw(raw).value());
    }
    if (field.notation == Notation::float32) {
        return to_string(Float32::from_raw(raw));
    }
    if (field.notation == Notation::angle) {
        return to_string(Angle::from_raw(raw).degrees());
    }
    return field.notation == Notation::fixed ? to_string(Fixed::from_raw(raw)) : std::to_string(raw);
}

Result<std::int64_t> parse_field(const Field& field, std::string_view text) {
    std::optional<std::int64_t> raw;
    if (const std::optional<Decimal> number = parse_decimal(text); number && words_of(field).empty()) {
        raw = parse_number(field, *number);
    } else {
        const std::span<const std::string_view> words =
            field.choices.empty() ? words_of(field) : field.choices;
        if (const auto word = std::ranges::find(words, simplified(text), simplified); word != words.end()) {
            raw = word - words.begin();
        }
    }
    if (!raw || !field.allows(*raw)) {
        return out_of_range(field);
    }
    return *raw;
}

std::optional<Problem> check_field(const Field& field, std::int64_t raw) {
    if (!field.allows(raw)) {
        return out_of_range(field);
    }
    if (field.notation == Notation::decimal &&
        PackedDecimal{PackedDecimal::from_raw(raw).value()}.raw() != raw) {
        return Problem{field_key(field) + " is not a well-formed decimal"};
    }
    if (field.notation == Notation::float32 && Float32::from_raw(raw).raw() != raw) {
        return Problem{field_key(field) + " is a subnormal number"};
    }
    if (is_binary(field) && rounded(Exact::from_raw(raw), precision_of(field)).raw() != raw) {
        return Problem{field_key(field) + " has more significant bits than its format"};
    }
    return std::nullopt;
}

Tuning default_tuning(std::size_t index) {
    return [index]<std::size_t... indices>(std::index_sequence<indices...>) {
        return std::array{Tuning{std::in_place_index<indices>}...}[index];
    }(std::make_index_sequence<Models::names.size()>{});
}

std::vector<FieldValue> tuning_fields(const Tuning& tuning, int physics_version) {
    std::vector<FieldValue> values;
    describe_tuning(tuning, [&](const Field& field, const auto& value) {
        if (physics_of(physics_version).has(field.since)) {
            values.push_back({field, to_raw(value)});
        }
    });
    return values;
}

Result<Tuning> tuning_from_raw(std::size_t model, std::span<const std::int64_t> values, int physics_version) {
    if (model >= Models::names.size() || !physics_of(physics_version).has(Models::since[model])) {
        return Problem{"handling model " + std::to_string(model) + " is unknown"};
    }
    Tuning tuning = default_tuning(model);
    const std::vector<FieldValue> expected = tuning_fields(tuning, physics_version);
    if (values.size() != expected.size()) {
        return Problem{"the tuning has " + std::to_string(values.size()) + " values instead of " +
                       std::to_string(expected.size())};
    }
    for (std::size_t i = 0; i < values.size(); ++i) {
        if (std::optional<Problem> problem = check_field(expected[i].field, values[i])) {
            return *std::move(problem);
        }
    }
    assign(tuning, values, physics_version);
    return tuning;
}

std::optional<Problem> set_tuning(Tuning& tuning, std::string_view key, std::string_view text) {
    std::vector<FieldValue> fields = tuning_fields(tuning, physics_version_latest);
    const auto is_named = [&](const FieldValue& value) { return names_field(key, value.field); };
    const auto count = static_cast<std::size_t>(std::ranges::count_if(fields, is_named));
    if (count == 0) {
        return Problem{"a " + std::string{Models::names[tuning.index()]} + " vehicle has no key '" +
                       std::string{key.substr(0, name_bytes_max)} + "'"};
    }
    const std::vector<std::string_view> texts = count == 1 ? std::vector{text} : split_list(text);
    if (texts.size() != count) {
        return Problem{std::string{key} + " must be a list of " + std::to_string(count) + " numbers"};
    }
    std::vector<std::int64_t> values;
    auto next_text = texts.begin();
    for (const FieldValue& value : fields) {
        const Result<std::int64_t> raw = is_named(value) ? parse_field(value.field, *next_text++) : value.raw;
        if (!raw) {
            return raw.problem();
        }
        values.push_back(*raw);
    }
    assign(tuning, values, physics_version_latest);
    return std::nullopt;
}

}  // namespace kartstep
