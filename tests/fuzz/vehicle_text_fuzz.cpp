// Vehicle files and S-expression kart files into a race, input scripts and movies onto the bench, and
// materials.dat.

#include <algorithm>

#include "content/tracks.hpp"
#include "import/input_script.hpp"
#include "import/legacy_kart.hpp"
#include "import/m64_movie.hpp"
#include "import/material_list.hpp"
#include "import/vehicle_file.hpp"
#include "tests/fuzz/target.hpp"

namespace kartstep::fuzz {
namespace {

void race_vehicle(const Vehicle& vehicle) {
    static const std::optional<LoadedTrack> meadow = builtin_track(default_track_name);
    if (meadow) {
        race_briefly(meadow->track, vehicle);
    }
}

void run_script(const InputScript& script) {
    constexpr std::size_t repeats_max = 8;
    Bench bench{script.tuning, script.cheats, script.world};
    for (const InputScript::Step& step : script.steps) {
        for (std::size_t i = 0; i < std::min(step.repeat, repeats_max); ++i) {
            bench.step(step.tick);
        }
    }
}

}  // namespace

void exercise(std::string_view input) {
    attempt([&] { race_vehicle(vehicle_from_toml(parse_toml(input, "input"), "input")); });
    attempt([&] { race_vehicle(parse_legacy_kart(input, "input").vehicle("input")); });
    attempt([&] { MaterialList{}.add(input, "input"); });
    for (const Tuning& tuning : {Tuning{}, Tuning{dkr::CarTuning{}}, Tuning{dkr::PlaneTuning{}}}) {
        attempt([&] { run_script(parse_input_script(CsvTable{input, "input"}, tuning)); });
        attempt([&] { run_script(parse_m64_movie(bytes_of(input), "input", tuning)); });
    }
}

}  // namespace kartstep::fuzz
