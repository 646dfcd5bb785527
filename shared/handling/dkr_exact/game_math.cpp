#include "handling/dkr_exact/game_math.hpp"

#include "math/inlining.hpp"

namespace kartstep::dkr {
namespace {

constexpr std::int64_t table_steps = 1024;
using Table = std::array<std::uint16_t, table_steps + 1>;

// The tables are worked out with 60 fraction bits, which leaves no entry in doubt.
constexpr std::int64_t table_one = std::int64_t{1} << 60;
constexpr std::int64_t half_circle = 0x3243'f6a8'885a'308d;

constexpr std::uint16_t in_32768ths(std::int64_t value) {
    return static_cast<std::uint16_t>(((value >> 44) + 1) >> 1);
}

/// 32768 × sin(i × π ÷ 2048), by Taylor's series.
constexpr Table sines = [] {
    Table table{};
    for (std::size_t i = 0; i < table.size(); ++i) {
        const std::int64_t angle = half_circle / (2 * table_steps) * static_cast<std::int64_t>(i);
        const std::int64_t square = multiply_shift<60>(angle, angle);
        std::int64_t sum = 0;
        for (std::int64_t term = angle, power = 1; power < 18; power += 2) {
            sum += term;
            term = -multiply_shift<60>(term, square) / ((power + 1) * (power + 2));
        }
        table[i] = in_32768ths(sum);
    }
    return table;
}();

/// 32768 × arctan(i ÷ 1024) ÷ π, as a sum of the small angles between neighbours.
constexpr Table arcs = [] {
    Table table{};
    std::int64_t sum = 0;
    for (std::int64_t i = 1; i <= table_steps; ++i) {
        const std::int64_t tangent =
            multiply_divide(table_one, table_steps, table_steps * table_steps + i * (i - 1));
        sum += tangent - multiply_shift<60>(multiply_shift<60>(tangent, tangent), tangent) / 3;
        table[static_cast<std::size_t>(i)] = in_32768ths(multiply_divide(sum, table_one, half_circle));
    }
    return table;
}();

/// Within a quarter turn. Neither is negative, and one is positive.
int arc(std::int64_t across, std::int64_t along) {
    const auto entry = [](std::int64_t less, std::int64_t more) {
        return int{arcs[static_cast<std::size_t>(multiply_divide(table_steps, less, more))]};
    };
    return across < along ? entry(across, along) : quarter_turn - entry(along, across);
}

struct Sides {
    Float32 s;
    Float32 c;

    explicit Sides(int angle) : s{sine(angle)}, c{cosine(angle)} {}
};

}  // namespace

Float32 sine(int angle) {
    const int in_half = angle & (half_turn - 1);
    const int in_quarter = in_half >= quarter_turn ? half_turn - 1 - in_half : in_half;
    const auto index = static_cast<std::size_t>(in_quarter >> 4);
    const int size = 2 * sines[index] + (((sines[index + 1] - sines[index]) * (in_quarter & 15)) >> 3);
    return Float32::nearest_to((angle & half_turn) != 0 ? -size : size, -16);
}

int arctangent(Float32 across, Float32 along) {
    const std::int64_t i = (across * 255_f32).rounded();
    const std::int64_t j = (along * 255_f32).rounded();
    if (i == 0 && j == 0) {
        return 0;
    }
    if (i >= 0) {
        return j >= 0 ? arc(i, j) : quarter_turn + arc(-j, i);
    }
    return half_turn + (j < 0 ? arc(-i, -j) : quarter_turn + arc(j, -i));
}

KARTSTEP_FLATTEN_TWICE Frame Frame::outward(int face, int pitch, int roll) {
    const Sides f{face};
    const Sides p{pitch};
    const Sides r{roll};
    return {{p.s * f.s * r.s + r.c * f.c, p.s * f.s * r.c - r.s * f.c, p.c * f.s},
            {r.s * p.c, r.c * p.c, -p.s},
            {p.s * f.c * r.s - r.c * f.s, p.s * f.c * r.c + r.s * f.s, p.c * f.c}};
}

KARTSTEP_FLATTEN_TWICE Frame Frame::inward(int face, int pitch, int roll) {
    const Sides f{-face};
    const Sides p{-pitch};
    const Sides r{-roll};
    return {{f.c * r.c - p.s * r.s * f.s, -(p.c * r.s), p.s * r.s * f.c + f.s * r.c},
            {p.s * r.c * f.s + f.c * r.s, p.c * r.c, f.s * r.s - p.s * r.c * f.c},
            {-(f.s * p.c), p.s, f.c * p.c}};
}

}  // namespace kartstep::dkr
