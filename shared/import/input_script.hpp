#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/output_file.hpp"
#include "handling/bench.hpp"
#include "import/csv_table.hpp"

// A CSV file with a row of inputs a tick, as docs/vehicles.md describes. Readers throw `InputError`.

namespace kartstep {

inline constexpr std::size_t script_ticks_max = 10'000'000;

struct InputScript {
    struct Step {
        BenchTick tick;  ///< Its wheels point into `materials`.
        std::size_t repeat = 1;
    };

    Tuning tuning;  ///< The given one, with the values that the file's header has.
    Cheats cheats;
    BenchWorld world;
    std::vector<Step> steps;
    std::size_t lead_ticks = 0;  ///< Those of its first ticks that a race has before the start signal.
    std::shared_ptr<const std::deque<Material>> materials;
    std::vector<std::string> warnings;
};

enum class ScriptUse : std::uint8_t {
    bench,
    race,  ///< Only the buttons and the stick are read, since the race supplies the rest.
};

/// The names of `listed` materials, in any case and with or without an extension, are terrains too and
/// replace built-in ones. If there are any, an unknown terrain is road with a friction of 1.
[[nodiscard]] InputScript parse_input_script(const CsvTable& table, const Tuning& tuning,
                                             std::span<const Material> listed = {},
                                             ScriptUse use = ScriptUse::bench);

/// A CSV file, or a Mupen64 movie.
[[nodiscard]] InputScript open_input_script(const std::filesystem::path& path, const Tuning& tuning,
                                            ScriptUse use, std::span<const Material> listed = {});

/// The axis that the vehicle takes for DKR's stick at -70 to 70.
[[nodiscard]] std::int8_t axis_for_stick(int stick, const Tuning& tuning);

/// A script with these inputs, bit for bit. The first `lead_ticks` come before the start signal.
[[nodiscard]] std::string input_script_text(std::span<const Input> inputs, std::size_t lead_ticks);
inline constexpr FileKind input_script_file{.name = "an input script", .mark = "tick,before_start,"};

/// Only the controls, one for each tick, up to the longest race.
[[nodiscard]] std::vector<Input> controls_of(const InputScript& script);

}  // namespace kartstep
