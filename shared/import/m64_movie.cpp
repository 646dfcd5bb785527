#include "import/m64_movie.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <deque>
#include <memory>

#include "codec/error.hpp"

namespace kartstep {
namespace m64 {
namespace {

constexpr std::uint32_t signature = 0x1a34'364d;
constexpr std::size_t version_offset = 0x04;
constexpr std::size_t sample_count_offset = 0x18;
constexpr std::size_t controllers_offset = 0x20;
constexpr std::size_t sample_bytes = 4;

// Bits of a sample, whose upper two bytes are the stick's x and y.
constexpr std::uint32_t z_bit = 0x0020;
constexpr std::uint32_t b_bit = 0x0040;
constexpr std::uint32_t a_bit = 0x0080;
constexpr std::uint32_t r_bit = 0x1000;
constexpr std::uint32_t reset_bits = 0xc000;

std::uint32_t word_at(ByteView bytes, std::size_t offset) {
    std::uint32_t word = 0;
    for (std::size_t i = 0; i < sizeof word; ++i) {
        word |= static_cast<std::uint32_t>(bytes[offset + i]) << (8 * i);
    }
    return word;
}

/// What the game makes of a controller's -128 to 127, in the lowest byte of `bits`.
int stick_of(std::uint32_t bits) {
    const int raw = static_cast<int>((bits & 0xffU) ^ 0x80U) - 0x80;
    const int size = std::clamp(std::abs(raw) - dkr::stick_dead_zone, 0, dkr::stick_max);
    return raw < 0 ? -size : size;
}

Input input_of(std::uint32_t sample, const Tuning& tuning) {
    Input input{axis_for_stick(stick_of(sample >> 16), tuning),
                axis_for_stick(stick_of(sample >> 24), tuning)};
    input.set(button::a, (sample & a_bit) != 0);
    input.set(button::b, (sample & b_bit) != 0);
    input.set(button::r, (sample & r_bit) != 0);
    input.set(button::item, (sample & z_bit) != 0);
    return input;
}

/// The controllers' samples, which take turns.
struct Samples {
    ByteView bytes;
    std::size_t controllers = 1;
};

Samples samples_of(ByteView bytes, const std::string& file) {
    if (!is_m64_movie(bytes)) {
        throw InputError{file,
                         "is not a Mupen64 movie: it does not start with M64; unpack it if it is an archive"};
    }
    const std::uint32_t version = bytes.size() >= version_offset + 4 ? word_at(bytes, version_offset) : 3;
    if (version < 1 || version > 3) {
        throw InputError{file, fmt::format("the movie's version must be 1, 2 or 3, not {}", version)};
    }
    const std::size_t header_bytes = version < 3 ? 512 : 1024;
    if (bytes.size() < header_bytes) {
        throw InputError{file, fmt::format("the movie is cut short: it has {} of its header's {} bytes",
                                           bytes.size(), header_bytes)};
    }
    const auto controllers =
        static_cast<std::size_t>(std::popcount(word_at(bytes, controllers_offset) & 0xfU));
    if (controllers == 0) {
        throw InputError{file, "the movie's header has no controller plugged in"};
    }
    const std::size_t stored = (bytes.size() - header_bytes) / sample_bytes;
    const std::size_t stated = word_at(bytes, sample_count_offset);
    if (stated > stored) {
        throw InputError{file,
                         fmt::format("the movie is cut short: it has {} of its {} samples", stored, stated)};
    }
    if (stated == 0) {
        throw InputError{file, "the movie's header counts no samples"};
    }
    // Mupen64 counts all controllers' samples, and may leave an earlier take's after them. Some of its
    // successors count one controller's.
    const std::size_t count = stated * controllers == stored ? stored : stated;
    return {bytes.subspan(header_bytes, count * sample_bytes), controllers};
}

}  // namespace
}  // namespace m64

bool is_m64_movie(ByteView bytes) {
    return bytes.size() >= sizeof m64::signature && m64::word_at(bytes, 0) == m64::signature;
}

InputScript parse_m64_movie(ByteView bytes, const std::string& file, const Tuning& tuning) {
    // A movie may be as large as a CSV file, and each change of the controls takes a step's memory.
    constexpr std::size_t movie_ticks_max = 1'000'000;
    const m64::Samples samples = m64::samples_of(bytes, file);
    const std::size_t stride = m64::sample_bytes * samples.controllers;
    if (samples.bytes.size() > movie_ticks_max * stride) {
        throw InputError{file, "the movie is longer than the limit of 1,000,000 ticks"};
    }
    InputScript script{
        .tuning = tuning,
        .materials = std::make_shared<std::deque<Material>>(1, default_material(Surface::road))};
    script.warnings.push_back(file +
                              ": a movie will not stay in sync without the game's tracks and lag; each "
                              "reading of its first controller is one tick here, menus included");
    BenchTick tick;
    tick.wheels.fill(&script.materials->front());
    std::size_t resets = 0;
    for (std::size_t offset = 0; offset < samples.bytes.size(); offset += m64::sample_bytes) {
        const std::uint32_t sample = m64::word_at(samples.bytes, offset);
        const bool is_reset = (sample & m64::reset_bits) == m64::reset_bits;
        if (is_reset && resets++ == 0) {
            script.warnings.push_back(fmt::format(
                "{}: the console is reset at tick {}, but the vehicle drives on", file, offset / stride + 1));
        }
        if (offset % stride != 0) {
            continue;
        }
        tick.input = is_reset ? Input{} : m64::input_of(sample, tuning);
        if (!script.steps.empty() && script.steps.back().tick.input == tick.input) {
            ++script.steps.back().repeat;
        } else {
            script.steps.push_back({tick, 1});
        }
    }
    return script;
}

}  // namespace kartstep
