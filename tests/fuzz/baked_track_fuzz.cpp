// Baked tracks, into a race. A fuzzing build skips the hash check, which a hostile file would pass too.

#include <array>

#include "codec/error.hpp"
#include "codec/track_codec.hpp"
#include "tests/fuzz/target.hpp"

namespace kartstep::fuzz {
namespace {

/// A square with a wall, a branch and a pickup: some of everything, in few bytes.
TrackData small_track() {
    const auto at = [](Fixed x, Fixed z, Fixed y = {}) { return Point::nearest({x, y, z}); };
    const auto node = [&](Fixed x, Fixed z) { return DrivelineNode{at(x, z), 4_fx, 4_fx, 2_fx}; };
    return {
        .name = "square",
        .materials = {default_material(Surface::road), default_material(Surface::ice)},
        .vertices = {at(-30_fx, -30_fx), at(30_fx, -30_fx), at(30_fx, 30_fx), at(-30_fx, 30_fx),
                     at(-9_fx, -1_fx), at(1_fx, -1_fx), at(0_fx, -1_fx, 5_fx)},
        .triangles = {{{0, 1, 2}, 0}, {{0, 2, 3}, 1}, {{4, 5, 6}, 0}},
        .loop = {node(0_fx, 0_fx), node(0_fx, 9_fx), node(9_fx, 9_fx), node(9_fx, -9_fx), node(0_fx, -9_fx)},
        .branches = {{.from = 1, .to = 3, .nodes = {node(5_fx, 0_fx)}}},
        .grid = {{at(0_fx, -3_fx), {}}, {at(1_fx, -5_fx), {}}},
        .pickups = {{at(0_fx, -2_fx), PickupKind::boost}},
        .gravity = 20_fx};
}

/// The square in format 1, and as a sprint and an arena in format 2.
std::array<Bytes, 3> seed_files() {
    TrackData sprint = small_track();
    sprint.layout = Layout::sprint;
    sprint.loop.push_back({Point::nearest({-9_fx, {}, -9_fx}), 4_fx, 4_fx, 2_fx});
    sprint.start_node = 1;
    sprint.finish_node = 4;
    sprint.checkpoints = {sprint.loop[2].centre};
    sprint.markers = {{"coin", sprint.loop[3].centre, Angle::from_degrees(90_fx), {}, {}}};
    TrackData arena = small_track();
    arena.layout = Layout::arena;
    arena.loop.clear();
    arena.branches.clear();
    arena.markers = sprint.markers;
    return {encode_track(small_track()), encode_track(sprint), encode_track(arena)};
}

}  // namespace

void exercise(std::string_view input) {
    race_briefly(value_or_throw(decode_track(bytes_of(input)), "input").track);
}

}  // namespace kartstep::fuzz

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t size_max,
                                               unsigned seed) {
    static const auto files = kartstep::fuzz::seed_files();
    return kartstep::fuzz::mutate_or_seed({data, size_max}, size, files[seed % files.size()]);
}
