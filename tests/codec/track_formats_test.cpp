#include <boost/test/unit_test.hpp>
#include <initializer_list>
#include <set>
#include <string>

#include "codec/files.hpp"
#include "codec/text.hpp"
#include "codec/track_codec.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/ring.hpp"

namespace kartstep::test {

BOOST_AUTO_TEST_SUITE(track_formats)

namespace {

using Change = void (*)(TrackData&);

/// With something in every field that format 2 adds.
TrackData marked_sprint() {
    TrackData data = ring_data(50_fx, false);
    data.layout = Layout::sprint;
    data.start_node = 5;
    data.finish_node = 50;
    data.checkpoints = {data.loop[20].centre};
    data.markers = {{"coin", {1, -2, 3}, Angle::from_raw(-4), Angle::from_raw(5), Angle::from_raw(-6)}};
    return data;
}

std::string problem_of(const Bytes& file) {
    const Result<LoadedTrack> loaded = decode_track(file);
    return loaded ? "" : loaded.problem().message;
}

}  // namespace

BOOST_AUTO_TEST_CASE(a_file_of_format_1_is_written_again_byte_for_byte) {
    const std::string hash = "7cf547b8a68248f0ff942dd7deec5cde53602fb29af2331d50f40560d8ce5638";
    const Bytes file =
        read_file(source_path("tests/data/stored-1/" + hash + ".kstrack"), baked_track_bytes_max);
    const LoadedTrack loaded = must(decode_track(file));
    BOOST_TEST(to_hex(loaded.hash) == hash);
    BOOST_TEST((encode_track(loaded.track->data()) == file));
}

BOOST_AUTO_TEST_CASE(every_layout_survives_a_file) {
    TrackData circuit = ring_data(50_fx, false);
    circuit.markers = marked_sprint().markers;
    TrackData arena = ring_data(50_fx, false);
    arena.layout = Layout::arena;
    arena.loop.clear();
    for (const TrackData& data : {circuit, marked_sprint(), arena}) {
        BOOST_TEST((must(decode_track(encode_track(data))).track->data() == data));
    }
}

BOOST_AUTO_TEST_CASE(the_hash_covers_every_field_of_format_2) {
    std::set<Digest> hashes{track_hash(marked_sprint()), track_hash(ring_data(50_fx, false))};
    for (const Change change : std::initializer_list<Change>{
             [](TrackData& data) { data.layout = Layout::arena; },
             [](TrackData& data) { ++data.start_node; },
             [](TrackData& data) { ++data.finish_node; },
             [](TrackData& data) { ++data.checkpoints[0].y; },
             [](TrackData& data) { data.markers[0].name = "Coin"; },
             [](TrackData& data) { ++data.markers[0].position.z; },
             [](TrackData& data) { data.markers[0].heading = {}; },
             [](TrackData& data) { data.markers[0].pitch = {}; },
             [](TrackData& data) { data.markers[0].roll = {}; },
         }) {
        TrackData data = marked_sprint();
        change(data);
        BOOST_TEST(hashes.insert(track_hash(data)).second, "change " << hashes.size());
    }
}

BOOST_AUTO_TEST_CASE(a_hostile_file_of_format_2_is_refused) {
    struct Fault {
        Change change;
        std::string cause;
    };
    for (const Fault& fault : std::initializer_list<Fault>{
             {[](TrackData& data) { data.markers.resize(markers_max + 1, {"a"}); }, "damaged"},
             {[](TrackData& data) { data.markers[0].name.resize(name_bytes_max + 1); }, "damaged"},
             {[](TrackData& data) { data.checkpoints.resize(checkpoints_max + 1); }, "damaged"},
             {[](TrackData& data) { data.markers[0].name.clear(); }, "must have a name"},
             {[](TrackData& data) { data.markers[0].position.x = 0x7fffffff; }, "marker 0"},
             {[](TrackData& data) { data.checkpoints[0].x = 0x7fffffff; }, "checkpoint 0"},
             {[](TrackData& data) { data.finish_node = 0xffffffff; }, "a sprint's finish"},
             {[](TrackData& data) { data.start_node = data.finish_node; }, "a sprint's finish"},
             {[](TrackData& data) { data.layout = Layout::arena; }, "an arena has no driveline"},
             {[](TrackData& data) { data.layout = Layout::circuit; }, "only a sprint"},
         }) {
        TrackData data = marked_sprint();
        fault.change(data);
        BOOST_TEST(problem_of(encode_track(data)).find(fault.cause) != std::string::npos, fault.cause);
    }
}

BOOST_AUTO_TEST_CASE(no_bit_of_a_file_can_be_flipped_into_another_track) {
    TrackData arena = marked_sprint();
    arena.layout = Layout::arena;
    arena.start_node = arena.finish_node = 0;
    arena.loop.clear();
    arena.checkpoints.clear();
    arena.grid.resize(1);
    arena.vertices = {{0, 0, 0}, {1 << 16, 0, 0}, {1 << 16, 0, 1 << 16}, {0, 0, 1 << 16}};
    const Bytes good = encode_track(arena);
    BOOST_REQUIRE(problem_of(good).empty());
    for (std::size_t bit = 0; bit < 8 * good.size(); ++bit) {
        Bytes file = good;
        file[bit / 8] ^= static_cast<std::uint8_t>(1U << (bit % 8));
        const Result<LoadedTrack> loaded = decode_track(file);
        BOOST_TEST((!loaded || loaded->hash == track_hash(arena)), "bit " << bit);
    }
}

BOOST_AUTO_TEST_CASE(a_file_full_of_markers_is_within_the_size_that_its_work_allows) {
    TrackData data = marked_sprint();
    data.markers.assign(markers_max, data.markers[0]);
    for (Marker& marker : data.markers) {
        marker.name.assign(name_bytes_max, 'x');
    }
    data.checkpoints.resize(checkpoints_max);
    Work building;
    BOOST_REQUIRE(!!load_track(data, &building));
    const Bytes file = encode_track(data);
    BOOST_TEST(file.size() <= baked_track_bytes_within(building.units()));
    Work enough{building.units()};
    BOOST_TEST(!!decode_track(file, {}, &enough));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::test
