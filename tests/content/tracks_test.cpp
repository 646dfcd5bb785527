#include "content/tracks.hpp"

#include <algorithm>
#include <boost/test/unit_test.hpp>
#include <set>
#include <span>

#include "codec/text.hpp"
#include "math/random.hpp"
#include "tests/support/effort.hpp"
#include "tests/support/printing.hpp"
#include "tests/support/ring.hpp"
#include "tests/support/road_audit.hpp"

namespace kartstep {
namespace {

LoadedTrack builtin(std::string_view name) {
    const std::optional<LoadedTrack> track = builtin_track(name);
    BOOST_REQUIRE(track);
    return track.value_or(LoadedTrack{});
}

/// Small, and with something in every field.
TrackData full_data() {
    TrackData data = test::ring_data(50_fx, false);
    data.materials.push_back({"mud", Surface::sand, {25, -9}, 0.5_fx, true, true});
    data.branches = {{2, 9, {{Point::nearest({9_fx, 1_fx, 20_fx}), 1_fx, 2_fx, 3_fx}}, false}};
    data.pickups = {{Point::nearest({1_fx, 2_fx, 3_fx}), PickupKind::oil}};
    data.gravity = 9.8_fx;
    data.checkpoints = {Point::nearest({50_fx, {}, {}})};
    data.markers = {{"camera", Point::nearest({4_fx, 5_fx, 6_fx}), Angle::from_raw(7), Angle::from_raw(-8),
                     Angle::from_raw(9)}};
    return data;
}

BOOST_AUTO_TEST_SUITE(builtin_tracks)

BOOST_AUTO_TEST_CASE(each_circuit_is_a_sound_road_of_600_to_1200_m_and_the_shortest_is_the_default) {
    BOOST_TEST(builtin_track_names(Layout::circuit).size() == 4);
    BOOST_TEST(builtin_track_names(Layout::circuit).front() == default_track_name);
    Fixed shorter = 600_fx;
    for (const std::string& name : builtin_track_names(Layout::circuit)) {
        BOOST_TEST_INFO_SCOPE(name);
        const Track& track = *builtin(name).track;
        BOOST_TEST(track.data().name == name);
        BOOST_TEST(track.driveline().lap_length() > shorter);
        shorter = track.driveline().lap_length();
        BOOST_TEST(test::find_leak(track.data()) == "");
        BOOST_TEST(test::find_obstacle(track) == "");
        for (const Pickup& pickup : track.data().pickups) {
            const Vec3 ground = pickup.ground.position();
            BOOST_TEST(abs(track.floors().probe(ground + Vec3{{}, 1_fx, {}}).floor - ground.y) < 0.05_fx);
        }
    }
    BOOST_TEST(shorter < 1200_fx);
}

BOOST_AUTO_TEST_CASE(between_them_they_have_every_feature) {
    std::set<std::string> found;
    for (const std::string& name : builtin_track_names(Layout::circuit)) {
        const Track& track = *builtin(name).track;
        const TrackData& data = track.data();
        for (const Triangle& triangle : data.triangles) {
            const std::string& material = data.materials[triangle.material].name;
            const bool sheer = normalized(test::facet_of(data, triangle).area()).y < floor_normal_min;
            found.insert(sheer && material == "road" ? "jump" : material);
        }
        for (const Pickup& pickup : data.pickups) {
            found.emplace(pickup_names[static_cast<std::size_t>(pickup.kind)]);
        }
        for (const Segment& segment : track.driveline().segments()) {
            const auto column = [&](Fixed rightward) {
                return track.floors().probe(segment.start +
                                            at_height(right_of(segment.direction) * rightward, 2_fx));
            };
            found.insert(column({}).ceiling < 20_fx ? "bridge" : "road");
            found.insert(abs(column(2_fx).floor - column(-2_fx).floor) > 1_fx ? "banking" : "road");
            found.insert(segment.start.y > 10_fx ? "hill" : "road");
        }
    }
    const std::set<std::string> expected{"banana", "banking", "boost", "bridge", "grass", "hill",  "ice",
                                         "jump",   "oil",     "road",  "sand",   "wall",  "zipper"};
    BOOST_TEST(found == expected, boost::test_tools::per_element());
}

BOOST_AUTO_TEST_CASE(each_is_listed_under_its_own_layout) {
    for (const std::string& name : builtin_track_names()) {
        BOOST_TEST(std::ranges::count(builtin_track_names(builtin(name).track->data().layout), name) == 1,
                   name);
    }
}

BOOST_AUTO_TEST_CASE(summit_climbs_all_the_way_through_four_hairpins) {
    const Track& track = *builtin("summit").track;
    BOOST_TEST(test::find_leak(track.data()) == "");
    const std::span<const Segment> road = track.driveline().segments();
    BOOST_TEST(std::ranges::none_of(road, [](const Segment& segment) { return segment.slope < -0.001_fx; }));
    // A hairpin turns right round within 40 segments, which is 80 m.
    int hairpins = 0;
    for (std::size_t i = 0; i + 40 < road.size(); ++i) {
        if (dot(road[i].direction, road[i + 40].direction) < -0.95_fx) {
            ++hairpins;
            i += 40;
        }
    }
    BOOST_TEST(hairpins == 4);
    BOOST_TEST(track.data().checkpoints.size() == 3);
}

BOOST_AUTO_TEST_CASE(bowl_has_markers_on_its_floor_and_a_pit_off_every_spawn_points_way_in) {
    const Track& track = *builtin("bowl").track;
    const auto column = [&](Vec3 point) { return track.floors().probe(point + Vec3{{}, 2_fx, {}}); };
    const std::vector<Marker>& markers = track.data().markers;
    for (const auto& [name, count] :
         {std::pair{"itembox", 8}, std::pair{"centre", 1}, std::pair{"goal", 2}}) {
        BOOST_TEST(std::ranges::count(markers, std::string{name}, &Marker::name) == count);
    }
    for (const Marker& marker : markers) {
        const Vec3 position = marker.position.position();
        BOOST_TEST(abs(column(position).floor - position.y) < 0.05_fx, marker.name);
    }
    BOOST_TEST(!column({{}, {}, -37_fx}).has_floor());
    BOOST_TEST(track.data().grid.size() == karts_max);
    for (const GridSlot& slot : track.data().grid) {
        for (int metres = 0; metres <= 50; ++metres) {
            BOOST_TEST(
                column(slot.ground.position() + at_height(direction(slot.heading) * Fixed::whole(metres), {}))
                    .has_floor());
        }
    }
}

BOOST_AUTO_TEST_CASE(they_are_found_by_hash_and_never_change) {
    // Replays name tracks by these. A change to the baker or to a track must leave them as they are.
    for (const auto& [name, hash] : {
             std::pair{"meadow", "87c9201679b2c8841f2178feb02ee87501798e1d81e498f7d25b130fe0ba0154"},
             std::pair{"flyover", "1b8c7c4b405a9d91f89d2a8dfa7931a1eaa89cb4f8278fbda70ef1f8fe7029b0"},
             std::pair{"dunes", "4452a3350d1e5648dac0f7efda3019a38dd730490c8413568b9022a95bc11b29"},
             std::pair{"glacier", "a3cc947b8ed54476d7c0c1cc7ff5c44ed2af0b1054422dbfb850941523e9ec84"},
             std::pair{"summit", "1ee6769a4e60fc1824de743d394d8f2e80d0a9b1a417ab2d1d19517863f7a74f"},
             std::pair{"bowl", "59e0eab8ca051a72920e5d04b5e6e14efd26ce5cb491fec43a7b147e366f6413"},
         }) {
        const LoadedTrack loaded = builtin(name);
        BOOST_TEST(to_hex(loaded.hash) == hash);
        BOOST_TEST(builtin_track(loaded.hash).value_or(LoadedTrack{}).track == loaded.track);
    }
    BOOST_TEST(!builtin_track(Digest{}));
    BOOST_TEST(!builtin_track("meadows"));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE(baked_tracks)

BOOST_AUTO_TEST_CASE(every_field_survives_a_file_at_any_alignment) {
    for (const TrackData& data : {full_data(), builtin("dunes").track->data(),
                                  builtin("summit").track->data(), builtin("bowl").track->data()}) {
        Bytes bytes = encode_track(data);
        bytes.insert(bytes.begin(), 0);
        const LoadedTrack loaded = test::must(decode_track(ByteView{bytes}.subspan(1)));
        BOOST_TEST((loaded.track->data() == data));
        BOOST_TEST((loaded.hash == track_hash(data)));
    }
}

BOOST_AUTO_TEST_CASE(the_hash_covers_every_field_but_the_name) {
    std::set<Digest> hashes{track_hash(full_data())};
    const auto changes_hash = [&](void (*change)(TrackData&)) {
        TrackData data = full_data();
        change(data);
        return hashes.insert(track_hash(data)).second;
    };
    BOOST_TEST(!changes_hash([](TrackData& data) { data.name = "renamed"; }));
    for (const auto change : std::initializer_list<void (*)(TrackData&)>{
             [](TrackData& data) { data.materials[1].name = "clay"; },
             [](TrackData& data) { data.materials[1].surface = Surface::ice; },
             [](TrackData& data) { ++data.materials[1].friction.digits; },
             [](TrackData& data) { ++data.materials[1].friction.exponent; },
             [](TrackData& data) { data.materials[1].speed_factor = 1_fx; },
             [](TrackData& data) { data.materials[1].zipper = false; },
             [](TrackData& data) { data.materials[1].rescue = false; },
             [](TrackData& data) { ++data.vertices[0].x; },
             [](TrackData& data) { ++data.vertices[0].y; },
             [](TrackData& data) { ++data.vertices[0].z; },
             [](TrackData& data) { ++data.triangles[0].corners[2]; },
             [](TrackData& data) { ++data.triangles[0].material; },
             [](TrackData& data) { ++data.loop[0].centre.x; },
             [](TrackData& data) { data.loop[0].left = 1_fx; },
             [](TrackData& data) { data.loop[0].right = 1_fx; },
             [](TrackData& data) { data.loop[0].run_off = 1_fx; },
             [](TrackData& data) { ++data.branches[0].from; },
             [](TrackData& data) { ++data.branches[0].to; },
             [](TrackData& data) { ++data.branches[0].nodes[0].centre.y; },
             [](TrackData& data) { data.branches[0].for_bots = true; },
             [](TrackData& data) { ++data.grid[0].ground.x; },
             [](TrackData& data) { data.grid[0].heading = {}; },
             [](TrackData& data) { ++data.pickups[0].ground.x; },
             [](TrackData& data) { data.pickups[0].kind = PickupKind::boost; },
             [](TrackData& data) { data.gravity.reset(); },
             [](TrackData& data) { data.layout = Layout::sprint; },
             [](TrackData& data) { ++data.start_node; },
             [](TrackData& data) { ++data.finish_node; },
             [](TrackData& data) { ++data.checkpoints[0].x; },
             [](TrackData& data) { data.markers[0].name = "goal"; },
             [](TrackData& data) { ++data.markers[0].position.y; },
             [](TrackData& data) { data.markers[0].heading = {}; },
             [](TrackData& data) { data.markers[0].pitch = {}; },
             [](TrackData& data) { data.markers[0].roll = {}; },
         }) {
        BOOST_TEST(changes_hash(change), "change " << hashes.size());
    }
}

BOOST_AUTO_TEST_CASE(a_damaged_file_is_refused_or_still_the_same_track) {
    const Bytes good = encode_track(full_data());
    const Digest hash = track_hash(full_data());
    const auto is_harmless = [&](ByteView bytes) {
        const Result<LoadedTrack> loaded = decode_track(bytes);
        return !loaded || loaded->hash == hash;
    };
    for (std::size_t size = 0; size + 8 < good.size(); size += 7) {
        BOOST_TEST(!decode_track(ByteView{good}.first(size)), "cut to " << size);
    }
    Random random{1};
    for (std::int64_t i = 0; i < test::cases(400); ++i) {
        Bytes bytes = good;
        bytes[random.next() % bytes.size()] ^= static_cast<std::uint8_t>(1U << (random.next() % 8));
        BOOST_TEST(is_harmless(bytes), "case " << i);
    }
}

BOOST_AUTO_TEST_CASE(a_list_beyond_its_limit_is_refused_before_it_is_unpacked) {
    TrackData data = full_data();
    data.pickups.resize(pickups_max);
    BOOST_TEST(!!decode_track(encode_track(data)));
    data.pickups.emplace_back();
    const Result<LoadedTrack> loaded = decode_track(encode_track(data));
    BOOST_REQUIRE(!loaded);
    BOOST_TEST(loaded.problem().message == "the baked track is damaged or cut short");
}

BOOST_AUTO_TEST_CASE(a_well_formed_file_still_passes_the_validator) {
    TrackData data = full_data();
    data.triangles[1].corners[0] = 99;
    const Result<LoadedTrack> loaded = decode_track(encode_track(data));
    BOOST_REQUIRE(!loaded);
    BOOST_TEST(loaded.problem().message == "triangle 1 names a vertex that does not exist");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace kartstep
