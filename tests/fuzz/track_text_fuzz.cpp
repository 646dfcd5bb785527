// Circuits in CSV, GeoJSON and GPX, and TOML centre lines, through the baker and into a race.

#include "codec/error.hpp"
#include "codec/track_codec.hpp"
#include "import/centre_line_file.hpp"
#include "import/circuit_file.hpp"
#include "import/geojson_file.hpp"
#include "import/gpx_file.hpp"
#include "tests/fuzz/target.hpp"

namespace kartstep::fuzz {
namespace {

void race(ImportedTrack imported) {
    race_briefly(value_or_throw(load_track(std::move(imported.data)), "input").track);
}

}  // namespace

void exercise(std::string_view input) {
    attempt([&] { race(bake_circuit(CsvTable{input, "input"})); });
    attempt([&] { race(bake_geojson(input, "input")); });
    attempt([&] { race(bake_gpx(input, "input")); });
    attempt([&] { race(bake_from_file(centre_line_from_toml(parse_toml(input, "input")), "input")); });
}

}  // namespace kartstep::fuzz
