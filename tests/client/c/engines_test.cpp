// The table of conversions in docs/integration.md, against what each engine calls forward, right and up.

#include <fstream>
#include <numbers>
#include <sstream>

#include "codec/track_codec.hpp"
#include "tests/client/c/handles.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/ring.hpp"

using namespace kartstep;
using namespace kartstep::test;

BOOST_AUTO_TEST_SUITE(engines)

struct Engine {
    int column;     ///< Of the table, after Kartstep's.
    Real3 forward;  ///< Of a model.
    Real3 right;
    Real3 up;
    double units_per_metre;
    bool front_is_clockwise;

    /// The terms in a cell of the table, such as `(-x, y, z)`.
    [[nodiscard]] std::vector<std::string> terms(const std::string& row) const {
        std::ifstream guide{source_path("docs/integration.md")};
        std::string text;
        while (std::getline(guide, text) && !text.starts_with("| " + row)) {
        }
        std::istringstream cells{text};
        for (int bar = 0; bar <= column + 2; ++bar) {
            std::getline(cells, text, '|');
        }
        std::erase_if(text,
                      [](char letter) { return std::string_view{"`() "}.find(letter) != std::string::npos; });
        std::vector<std::string> terms;
        for (std::istringstream list{text}; std::getline(list, text, ',');) {
            terms.push_back(text);
        }
        return terms;
    }

    /// Each term is a factor, if any, and the letter of a part.
    [[nodiscard]] std::vector<double> convert(const std::string& row, std::vector<double> parts) const {
        std::vector<double> converted;
        for (const std::string& term : terms(row)) {
            const double factor = term.size() == 1                     ? 1
                                  : term.size() == 2 && term[0] == '-' ? -1
                                                                       : std::stod(term);
            converted.push_back(factor * parts.at(std::string_view{"xyzw"}.find(term.back())));
        }
        BOOST_REQUIRE(converted.size() == parts.size());
        return converted;
    }

    [[nodiscard]] Real3 vector(const std::string& row, Real3 own) const {
        const std::vector<double> parts = convert(row, {own.x, own.y, own.z});
        return {parts[0], parts[1], parts[2]};
    }

    [[nodiscard]] Real3 turn(const kartstep_pose& pose, Real3 axis) const {
        const std::vector<double> parts = convert("Rotation", {pose.rotation, pose.rotation + 4});
        return turned_by({parts[0], parts[1], parts[2]}, parts[3], axis);
    }
};

constexpr std::array<Engine, 3> unity_godot_unreal{{{1, {0, 0, 1}, {1, 0, 0}, {0, 1, 0}, 1, true},
                                                    {2, {0, 0, 1}, {-1, 0, 0}, {0, 1, 0}, 1, true},
                                                    {3, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, 100, false}}};

BOOST_AUTO_TEST_CASE(a_kart_that_steers_right_goes_to_the_engines_right_in_the_engines_units) {
    const TrackHandle track = track_from(encode_track(ring_data(50_fx, false)));
    const Session session = Session::offline({.track = track.get(), .karts = 1});
    const kartstep_pose start = session.pose();
    session.update(3);
    session.press(KARTSTEP_BUTTON_ACCELERATE, 0.3F);
    session.update(1.5);
    const kartstep_pose later = session.pose();
    const Real3 moved = point(later.position) - point(start.position);

    for (const Engine& engine : unity_godot_unreal) {
        BOOST_TEST_INFO_SCOPE("column " << engine.column);
        const Real3 way = engine.vector("Position", moved) * (1 / engine.units_per_metre);
        BOOST_TEST(length(way - engine.vector("Direction", moved)) < 1e-9);
        BOOST_TEST(std::abs(length(way) - length(moved)) < 1e-9);
        BOOST_TEST(dot(way, engine.turn(start, engine.forward)) > 3);
        BOOST_TEST(dot(way, engine.turn(start, engine.right)) > 0.3);
        BOOST_TEST(dot(engine.turn(later, engine.forward), engine.turn(start, engine.right)) > 0.05);

        const double yaw = (engine.terms("Yaw").at(0) == "-heading" ? -1.0 : 1.0) * start.heading;
        const Real3 nose = turned_by(engine.up * std::sin(yaw / 2), std::cos(yaw / 2), engine.forward);
        BOOST_TEST(length(nose - engine.turn(start, engine.forward)) < 1e-4);
    }
}

BOOST_AUTO_TEST_CASE(any_rotation_turns_the_engines_axes_as_it_turns_a_karts) {
    const float unit = 1 / std::sqrt(30.0F);
    const kartstep_pose pose{.rotation = {unit, 2 * unit, 3 * unit, 4 * unit}};
    for (const Engine& engine : unity_godot_unreal) {
        for (const auto& [own, engines] : {std::pair{Real3{0, 0, 1}, engine.forward},
                                           {Real3{-1, 0, 0}, engine.right},
                                           {Real3{0, 1, 0}, engine.up}}) {
            const Real3 turned = turned_by(point(pose.rotation), pose.rotation[3], own);
            BOOST_TEST(length(engine.turn(pose, engines) - engine.vector("Direction", turned)) < 1e-6,
                       "column " << engine.column);
        }
    }
}

BOOST_AUTO_TEST_CASE(a_floor_shows_its_front_to_a_camera_above_it) {
    const TrackHandle track = track_from(encode_track(ring_data()));
    const RealCorners floor = corners_of(filled<kartstep_mesh>(kartstep_track_get_mesh, track.get()), 0);
    for (const Engine& engine : unity_godot_unreal) {
        // A camera that pitches down from facing forward has forward at the top of its screen.
        RealCorners screen;
        for (std::size_t corner = 0; corner < 3; ++corner) {
            const auto own = static_cast<std::size_t>(engine.terms("Triangle").at(corner).at(0) - 'a');
            const Real3 place = engine.vector("Position", floor.at(own));
            screen[corner] = {dot(place, engine.right), dot(place, engine.forward), 0};
        }
        BOOST_TEST((normal_of(screen).z < 0) == engine.front_is_clockwise, "column " << engine.column);
    }
}

BOOST_AUTO_TEST_CASE(a_karts_rotation_lays_it_on_a_slope) {
    TrackData data = ring_data(50_fx, false);
    // The plane y = x / 10 + z / 5, which both pitches and rolls a kart.
    const auto lift = [](Point& point) { point.y = point.x / 10 + point.z / 5; };
    std::ranges::for_each(data.vertices, lift);
    std::ranges::for_each(data.loop, lift, &DrivelineNode::centre);
    std::ranges::for_each(data.grid, lift, &GridSlot::ground);
    const TrackHandle track = track_from(encode_track(data));
    const Session session = Session::offline({.track = track.get(), .karts = 1});
    session.update(5);
    const kartstep_pose pose = session.pose();
    const Real3 normal = Real3{-0.1, 1, -0.2} * (1 / std::sqrt(1.05));
    BOOST_TEST(length(turned_by(point(pose.rotation), pose.rotation[3], {0, 1, 0}) - normal) < 0.02);
}

BOOST_AUTO_TEST_SUITE_END()
