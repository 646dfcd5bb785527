#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "math/decimal.hpp"

namespace kartstep {

inline constexpr std::size_t toml_bytes_max = std::size_t{4} << 20;

/// A TOML value that remembers where it stood and how its number was written. It wraps toml++, so that
/// only one file has to compile it. Whatever does not fit throws an `InputError` with the line and key.
struct TomlValue {
    enum class Kind : std::uint8_t { table, array, string, number, boolean };

    Kind kind = Kind::table;
    std::string key;                  ///< An array's elements share the array's.
    std::string text;                 ///< A string's content, a number's digits, or `true` or `false`.
    std::vector<TomlValue> children;  ///< In the file's order.
    std::shared_ptr<const std::string> file;
    std::size_t line = 0;

    [[noreturn]] void fail(std::string_view cause) const;

    /// A table's entry; null if it has none.
    [[nodiscard]] const TomlValue* find(std::string_view name) const;
    [[nodiscard]] const TomlValue& at(std::string_view name) const;
    /// Refuses any other key in a table, and names the nearest of these.
    void allow_keys(std::initializer_list<std::string_view> names) const;

    [[nodiscard]] const std::vector<TomlValue>& as_table() const;
    [[nodiscard]] const std::vector<TomlValue>& as_array() const;
    [[nodiscard]] const std::string& as_string() const;
    [[nodiscard]] bool as_boolean() const;
    [[nodiscard]] Decimal as_decimal() const;
    [[nodiscard]] Fixed as_fixed(Fixed min, Fixed max) const;
    [[nodiscard]] std::int64_t as_integer(std::int64_t min, std::int64_t max) const;
    /// The position of a string among `names`.
    [[nodiscard]] std::size_t as_choice(std::span<const std::string_view> names) const;
};

/// The root table. `file` is the name for messages.
[[nodiscard]] TomlValue parse_toml(std::string_view text, const std::string& file);
[[nodiscard]] TomlValue read_toml(const std::filesystem::path& path);

}  // namespace kartstep
