// Circuit CSVs and TOML centre lines, through the baker and into a race.

#include "codec/error.hpp"
#include "codec/track_codec.hpp"
#include "import/centre_line_file.hpp"
#include "import/circuit_file.hpp"
#include "tests/fuzz/target.hpp"

namespace kartstep::fuzz {
namespace {

void bake_and_race(const CentreLine& line) {
    const TrackData data = value_or_throw(bake(line), "input");
    race_briefly(value_or_throw(load_track(data), "input").track);
}

}  // namespace

void exercise(std::string_view input) {
    attempt([&] { bake_and_race(circuit_from_csv(CsvTable{input, "input"})); });
    attempt([&] { bake_and_race(centre_line_from_toml(parse_toml(input, "input"))); });
}

}  // namespace kartstep::fuzz
