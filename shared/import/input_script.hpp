#pragma once

#include <cstddef>
#include <deque>
#include <memory>
#include <span>
#include <string>
#include <vector>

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

    Tuning tuning;  ///< The given one, with the file's acceleration table if it has one.
    Cheats cheats;
    std::vector<Step> steps;
    std::shared_ptr<const std::deque<Material>> materials;
    std::vector<std::string> warnings;  ///< About columns that are neither inputs nor expected values.
};

/// The names of `listed` materials, in any case and with or without an extension, are terrains too and
/// replace built-in ones. If there are any, an unknown terrain is road with a friction of 1.
[[nodiscard]] InputScript parse_input_script(const CsvTable& table, const Tuning& tuning,
                                             std::span<const Material> listed = {});

/// Only the controls, one for each tick, up to the longest race.
[[nodiscard]] std::vector<Input> controls_of(const InputScript& script);

}  // namespace kartstep
