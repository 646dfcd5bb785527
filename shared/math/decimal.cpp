#include "math/decimal.hpp"

#include <algorithm>
#include <cstddef>

namespace kartstep {
namespace {

constexpr std::int64_t power_of_ten(int exponent) {
    std::int64_t power = 1;
    for (int i = 0; i < exponent; ++i) {
        power *= 10;
    }
    return power;
}

constexpr bool is_digit(char character) {
    return character >= '0' && character <= '9';
}

/// Removes a leading sign, and says whether it was a minus.
bool take_sign(std::string_view& text) {
    const bool negative = text.starts_with('-');
    if (negative || text.starts_with('+')) {
        text.remove_prefix(1);
    }
    return negative;
}

std::optional<std::int64_t> parse_exponent(std::string_view text) {
    const bool negative = take_sign(text);
    if (text.empty() || !std::ranges::all_of(text, is_digit)) {
        return std::nullopt;
    }
    // No text is long enough for its digits to bring an exponent back from here.
    constexpr std::int64_t far_out = power_of_ten(17);
    std::int64_t value = 0;
    for (const char character : text) {
        value = std::min(value * 10 + (character - '0'), far_out);
    }
    return negative ? -value : value;
}

Decimal without_trailing_zeros(Decimal value) {
    if (value.digits == 0) {
        return {};
    }
    while (value.digits % 10 == 0) {
        value.digits /= 10;
        ++value.exponent;
    }
    return value;
}

Decimal to_18_places(Decimal value) {
    const int surplus = -value.exponent - Decimal::digits_max;
    if (surplus <= 0) {
        return value;
    }
    const std::int64_t unit = power_of_ten(std::min(surplus, Decimal::digits_max));
    const std::int64_t half = value.digits < 0 ? -unit / 2 : unit / 2;
    return {surplus > Decimal::digits_max ? 0 : (value.digits + half) / unit, -Decimal::digits_max};
}

/// A 192-bit number, wide enough for the product of two decimals' digits with 33 fraction bits.
struct Triple {
    std::uint64_t top;
    Wide rest;

    void divide(std::uint64_t divisor) {
        const std::uint64_t high = divide_wide({top % divisor, rest.high}, divisor);
        rest = {high, divide_wide({rest.high - high * divisor, rest.low}, divisor)};
        top /= divisor;
    }
};

/// The shortest decimal that `reads_back`, of a value with `fraction_bits`.
Decimal shortest(std::int64_t raw, int fraction_bits, int places_max, auto reads_back) {
    Decimal nearest;
    for (int places = 0; places <= places_max; ++places) {
        const Wide scaled = multiply_wide(magnitude(raw), static_cast<std::uint64_t>(power_of_ten(places)));
        const auto digits = static_cast<std::int64_t>((shift_right(scaled, fraction_bits - 1) + 1) / 2);
        const std::int64_t sign = raw < 0 ? -1 : 1;
        nearest = without_trailing_zeros({sign * digits, -places});
        if (reads_back(nearest)) {
            break;
        }
        // More decimals read back above a value than below it, at a power of two and where bits are cut.
        const Decimal above = without_trailing_zeros({sign * (digits + 1), -places});
        if (reads_back(above)) {
            return above;
        }
    }
    return nearest;
}

}  // namespace

std::optional<Decimal> parse_decimal(std::string_view text) {
    const bool negative = take_sign(text);
    const std::size_t exponent_mark = text.find_first_of("eE");
    std::optional<std::int64_t> exponent = 0;
    if (exponent_mark != std::string_view::npos) {
        exponent = parse_exponent(text.substr(exponent_mark + 1));
    }
    std::int64_t digits = 0;
    bool seen_digit = false;
    bool seen_point = false;
    for (const char character : text.substr(0, exponent_mark)) {
        if (character == '.' && !seen_point) {
            seen_point = true;
            continue;
        }
        if (!is_digit(character) || !exponent) {
            return std::nullopt;
        }
        seen_digit = true;
        if (digits < power_of_ten(Decimal::digits_max - 1)) {
            digits = digits * 10 + (character - '0');
            *exponent -= seen_point ? 1 : 0;
        } else {
            *exponent += seen_point ? 0 : 1;
        }
    }
    if (!seen_digit) {
        return std::nullopt;
    }
    const Decimal value =
        without_trailing_zeros({negative ? -digits : digits,
                                static_cast<std::int32_t>(std::clamp<std::int64_t>(*exponent, -999, 999))});
    if (value.exponent < -Decimal::exponent_max || value.exponent > Decimal::exponent_max) {
        return std::nullopt;
    }
    return value;
}

std::optional<Fixed> to_fixed(Decimal value) {
    return product_to_fixed(value, {1, 0});
}

std::optional<Fixed> product_to_fixed(Decimal a, Decimal b) {
    constexpr std::uint64_t halves_max = std::uint64_t{1} << 63;
    const Wide digits = multiply_wide(magnitude(a.digits), magnitude(b.digits));
    // Counted in halves of a step, so that the last bit decides the rounding.
    Triple halves{digits.high >> 31, {shift_right(digits, 31), digits.low << 33}};
    int exponent = a.exponent + b.exponent;
    while (exponent < 0) {
        const int places = std::min(-exponent, Decimal::digits_max);
        halves.divide(static_cast<std::uint64_t>(power_of_ten(places)));
        exponent += places;
    }
    for (; exponent > 0 && halves.rest.high == 0; --exponent) {
        halves.rest = multiply_wide(halves.rest.low, 10);
    }
    if (halves.top != 0 || halves.rest > Wide{0, halves_max}) {
        return std::nullopt;
    }
    const auto raw = static_cast<std::int64_t>((halves.rest.low + 1) / 2);
    return Fixed::from_raw((a.digits ^ b.digits) < 0 ? -raw : raw);
}

std::optional<Exact> to_exact(Decimal value, Precision precision) {
    const std::optional<Fixed> size = to_fixed(value);
    if (!size || abs(*size) > 127_fx) {
        return std::nullopt;
    }
    value = to_18_places(value);
    if (value.exponent >= 0) {
        return Exact::from_fixed(*size);
    }
    return quotient(value.digits, power_of_ten(-value.exponent), precision);
}

std::optional<Float32> to_float32(Decimal value) {
    const std::optional<Fixed> size = to_fixed(value);
    if (!size) {
        return std::nullopt;
    }
    value = to_18_places(value);
    return value.exponent >= 0 ? f32(size->floor())
                               : Float32::ratio(value.digits, power_of_ten(-value.exponent));
}

std::string to_string(Decimal value) {
    std::string text = std::to_string(magnitude(value.digits));
    if (value.exponent >= 0) {
        text.append(static_cast<std::size_t>(value.exponent), '0');
    } else {
        const auto places = static_cast<std::size_t>(-value.exponent);
        text.insert(0, std::max(places + 1, text.size()) - text.size(), '0');
        text.insert(text.size() - places, 1, '.');
    }
    return value.digits < 0 ? '-' + text : text;
}

std::string to_string(Fixed value) {
    return to_string(shortest(value.raw(), Fixed::fraction_bits, 10,
                              [&](Decimal candidate) { return to_fixed(candidate) == value; }));
}

std::string to_string(Exact value, Precision precision) {
    const int places_max = abs(value) < Exact::whole(1) ? 18 : abs(value) < Exact::whole(10) ? 17 : 16;
    return to_string(shortest(value.raw(), Exact::fraction_bits, places_max,
                              [&](Decimal candidate) { return to_exact(candidate, precision) == value; }));
}

std::string to_string(Float32 value) {
    const auto reads_back = [&](Decimal candidate) { return to_float32(candidate) == value; };
    // Nine digits always tell binary32 numbers apart, so the search ends long before its digits overflow.
    const int fraction_bits = std::max(-value.exponent(), 1);
    if (value.exponent() <= 6 && fraction_bits < 100) {
        const std::int64_t raw = value.scaled(fraction_bits).truncated();
        if (const Decimal text = shortest(raw, fraction_bits, Decimal::digits_max, reads_back);
            reads_back(text)) {
            return to_string(text);
        }
    }
    return value == Float32{}
               ? "0"
               : std::to_string(value.significand()) + "*2^" + std::to_string(value.exponent());
}

}  // namespace kartstep
