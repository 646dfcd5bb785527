#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// The S-expressions of SuperTuxKart's files up to 2008. General libraries report no lines, bound no depth
// and do not know `_("translatable")`, which is why this dialect has a parser of its own.

namespace kartstep {

inline constexpr std::size_t s_expression_bytes_max = std::size_t{1} << 20;
inline constexpr int s_expression_depth_max = 32;

struct SExpression {
    enum class Kind : std::uint8_t { list, word, string };

    Kind kind = Kind::list;
    std::string text;  ///< A symbol, number or boolean as written, or a string's content.
    std::vector<SExpression> items;
    std::size_t line = 0;

    /// The word that a list starts with; empty for anything else.
    [[nodiscard]] std::string_view head() const;
    /// The last item that is a list with this head; null if there is none.
    [[nodiscard]] const SExpression* find(std::string_view key) const;
};

/// The one list that makes up a file. Throws `InputError` with `file` and the line.
[[nodiscard]] SExpression parse_s_expression(std::string_view text, const std::string& file);

}  // namespace kartstep
