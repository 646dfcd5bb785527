#include <array>
#include <numbers>

#include "codec/files.hpp"
#include "codec/track_codec.hpp"
#include "tests/client/c/handles.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/ring.hpp"

using namespace kartstep;
using namespace kartstep::test;

BOOST_AUTO_TEST_SUITE(tracks)

using Floats = std::array<float, 3>;

BOOST_AUTO_TEST_CASE(a_ring_reads_as_it_was_made) {
    TrackData data = ring_data();
    std::swap(data.triangles[0].corners[1], data.triangles[0].corners[2]);
    const TrackHandle track = track_from(encode_track(data));

    const auto info = filled<kartstep_track_info>(kartstep_track_get_info, track.get());
    BOOST_TEST(info.name == "ring");
    BOOST_TEST(std::abs(info.lap_length - 64 * 100 * std::sin(std::numbers::pi / 64)) < 0.05);

    // Two triangles of ground, of which one was upside down, and 64 quads in each wall.
    const auto mesh = filled<kartstep_mesh>(kartstep_track_get_mesh, track.get());
    BOOST_REQUIRE(mesh.triangle_count == 2 + 2 * 64 * 2);
    for (std::size_t triangle = 0; triangle < mesh.triangle_count; ++triangle) {
        BOOST_TEST((mesh.walls[triangle] == 1) == (triangle >= 2));
        BOOST_TEST((normal_of(corners_of(mesh, triangle)).y > 0.99) == (triangle < 2));
    }
    BOOST_CHECK((point(mesh.low) == Real3{-550, -1, -550} && point(mesh.high) == Real3{550, 30, 550}));

    // It turns left, so the inside is on the left.
    const auto path = filled<kartstep_path>(kartstep_track_get_path, track.get(), 0U);
    BOOST_TEST(path.node_count == 64U);
    BOOST_TEST(length(point(path.left_edges) - Real3{0, 0, 42}) < 0.01);
    BOOST_TEST(length(point(path.right_edges) - Real3{0, 0, 58}) < 0.01);
    BOOST_TEST(std::abs(path.distances[32] - info.lap_length / 2) < 0.01);

    const auto pole = filled<kartstep_pose>(kartstep_track_get_grid_slot, track.get(), 0U);
    BOOST_TEST(pole.position[1] == KARTSTEP_RIDE_HEIGHT);
    BOOST_TEST(std::abs(pole.heading - (std::numbers::pi / 2 - 3.0 / 50)) < 0.001);
}

BOOST_AUTO_TEST_CASE(a_ray_stops_at_the_first_thing_in_its_way) {
    const TrackHandle track = track_from(encode_track(ring_data()));
    auto hit = sized<kartstep_hit>();
    const auto cast = [&](Floats from, Floats to) {
        return kartstep_track_cast_ray(track.get(), from.data(), to.data(), &hit);
    };
    ok(cast({3, 9000, 50}, {3, -9000, 50}));
    BOOST_TEST(hit.distance == 9000);
    BOOST_CHECK((length(point(hit.position) - Real3{3, 0, 50}) < 0.001 && hit.normal[1] == 1));
    ok(cast({0, 1, 100}, {0, 1, 0}));
    BOOST_TEST(std::abs(hit.distance - 42) < 0.01);
    BOOST_TEST(hit.normal[2] > 0.99);
    BOOST_TEST(cast({0, 1, 50}, {0, 1, 57.9F}) == KARTSTEP_NONE);
    BOOST_TEST(cast({0, 31, 0}, {0, 31, 1e7}) == KARTSTEP_NONE);
    BOOST_TEST(fails(cast({0, NAN, 0}, {}), KARTSTEP_ERROR_ARGUMENT, "from"));
}

BOOST_AUTO_TEST_CASE(every_built_in_track_has_ground_under_its_roads_grid_and_pickups) {
    const char* name = nullptr;
    std::uint32_t count = 0;
    for (; kartstep_builtin_track(count, &name) == KARTSTEP_OK; ++count) {
        BOOST_TEST_INFO_SCOPE(name);
        const TrackHandle track = open_track(name);
        const auto info = filled<kartstep_track_info>(kartstep_track_get_info, track.get());
        const auto mesh = filled<kartstep_mesh>(kartstep_track_get_mesh, track.get());
        const auto check_height = [&](const float* at, float height) {
            const Floats from{at[0], at[1] + 1, at[2]};
            const Floats to{at[0], at[1] - 2, at[2]};
            const auto hit =
                filled<kartstep_hit>(kartstep_track_cast_ray, track.get(), from.data(), to.data());
            BOOST_TEST(std::abs(hit.distance - 1 - height) < 0.1);
            BOOST_TEST(filled<kartstep_material>(kartstep_track_get_material, track.get(),
                                                 mesh.materials[hit.triangle])
                           .rescue == 0U);
        };
        for (std::uint32_t index = 0; index < info.grid_slot_count; ++index) {
            check_height(filled<kartstep_pose>(kartstep_track_get_grid_slot, track.get(), index).position,
                         KARTSTEP_RIDE_HEIGHT);
        }
        for (std::uint32_t index = 0; index < info.pickup_count; ++index) {
            check_height(filled<kartstep_pickup>(kartstep_track_get_pickup, track.get(), index).position, 0);
        }
        for (std::uint32_t index = 0; index < info.path_count; ++index) {
            const auto path = filled<kartstep_path>(kartstep_track_get_path, track.get(), index);
            check_height(path.centres, 0);
            BOOST_TEST(std::ranges::is_sorted(std::span{path.distances, path.node_count}));
        }
    }
    BOOST_TEST(count >= 4U);
}

BOOST_AUTO_TEST_CASE(a_file_opens_by_a_utf8_path_unless_it_is_missing_or_cut_short) {
    const TemporaryFolder folder;
    const std::string path = (folder / "Nürburg.kstrack").string();
    const Bytes baked = encode_track(ring_data());
    kartstep_track* track = nullptr;
    BOOST_TEST(fails(kartstep_track_open(path.c_str(), &track), KARTSTEP_ERROR_INPUT, "meadow"));
    write_file(path, ByteView{baked}.first(baked.size() / 2));
    BOOST_TEST(fails(kartstep_track_open(path.c_str(), &track), KARTSTEP_ERROR_INPUT, "Nürburg"));
    write_file(path, baked);
    BOOST_TEST(filled<kartstep_track_info>(kartstep_track_get_info, open_track(path.c_str()).get())
                   .grid_slot_count == 16U);
}

BOOST_AUTO_TEST_CASE(markers_keep_their_poses_and_checkpoints_lie_at_thirds_of_a_ring) {
    TrackData data = ring_data();
    const Angle quarter = Angle::from_degrees(90_fx);
    data.markers = {{"goal\n", Point::nearest({1_fx, 2_fx, 3_fx}), quarter, Angle::from_degrees(30_fx), {}}};
    const TrackHandle track = track_from(encode_track(data));
    const auto info = filled<kartstep_track_info>(kartstep_track_get_info, track.get());
    BOOST_TEST(info.layout == KARTSTEP_LAYOUT_CIRCUIT);
    BOOST_TEST(info.marker_count == 1U);
    BOOST_TEST(filled<kartstep_path>(kartstep_track_get_path, track.get(), 0U).closed == 1U);

    auto marker = filled<kartstep_marker>(kartstep_track_get_marker, track.get(), 0U);
    BOOST_TEST(marker.name == "goal\\x0a");
    BOOST_TEST(length(point(marker.position) - Real3{1, 2, 3}) == 0);
    const Real3 nose = turned_by(point(marker.rotation), marker.rotation[3], {0, 0, 1});
    BOOST_TEST(length(nose - Real3{std::numbers::sqrt3 / 2, 0.5, 0}) < 1e-3);
    BOOST_TEST(kartstep_track_get_marker(track.get(), 1, &marker) == KARTSTEP_NONE);

    BOOST_REQUIRE(info.checkpoint_count == 2U);
    const auto first = filled<kartstep_checkpoint>(kartstep_track_get_checkpoint, track.get(), 0U);
    const auto second = filled<kartstep_checkpoint>(kartstep_track_get_checkpoint, track.get(), 1U);
    BOOST_TEST(std::abs(first.distance - info.lap_length / 3) < 0.01);
    // The side of a triangle in a circle of 50 m.
    BOOST_TEST(std::abs(length(point(first.position) - point(second.position)) - 50 * std::numbers::sqrt3) <
               0.2);
}

BOOST_AUTO_TEST_CASE(a_sprints_path_is_open_and_an_arena_has_none) {
    const TrackHandle sprint = open_track("summit");
    const auto info = filled<kartstep_track_info>(kartstep_track_get_info, sprint.get());
    auto path = filled<kartstep_path>(kartstep_track_get_path, sprint.get(), 0U);
    BOOST_TEST(info.layout == KARTSTEP_LAYOUT_SPRINT);
    BOOST_TEST(path.closed == 0U);
    BOOST_TEST(path.distances[0] < 0);
    BOOST_TEST(path.distances[info.start_node] == 0);
    BOOST_TEST(path.distances[info.finish_node] == info.lap_length);
    BOOST_TEST(path.distances[path.node_count - 1] > path.distances[path.node_count - 2]);

    const TrackHandle arena = open_track("bowl");
    const auto facts = filled<kartstep_track_info>(kartstep_track_get_info, arena.get());
    BOOST_TEST(facts.layout == KARTSTEP_LAYOUT_ARENA);
    BOOST_TEST(facts.path_count + facts.checkpoint_count == 0U);
    BOOST_TEST(kartstep_track_get_path(arena.get(), 0, &path) == KARTSTEP_NONE);
}

BOOST_AUTO_TEST_SUITE_END()
