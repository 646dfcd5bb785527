#include <fmt/format.h>

#include <boost/test/unit_test.hpp>
#include <cmath>
#include <functional>
#include <numbers>
#include <pugixml.hpp>

#include "import/track_source.hpp"
#include "tests/support/bot_race.hpp"
#include "tests/tools/command_line.hpp"

namespace kartstep::test {
namespace {

std::string fault_file(const std::string& name) {
    return (source_path("tests/data/faults") / name).string();
}

using Heights = std::function<double(double degrees)>;

/// An OBJ object: a road 14 m wide round a circle of 60 m, whose outer edge is `bank` metres higher.
std::string ring_road(const std::string& name, const Heights& height, double bank = 0, int quads = 72) {
    std::string text = "o " + name + "\n";
    for (int quad = 0; quad < quads; ++quad) {
        for (const auto& [step, radius] : {std::pair{0, 53}, {0, 67}, {1, 67}, {1, 53}}) {
            const double degrees = (quad + step) % 72 * 5;
            const double angle = degrees * std::numbers::pi / 180;
            text += fmt::format("v {:.4f} {:.4f} {:.4f}\n", radius * std::cos(angle),
                                height(degrees) + bank * (radius - 60) / 14, radius * std::sin(angle));
        }
        text += "f -4 -3 -2 -1\n";
    }
    return text;
}

Heights level_at(double metres) {
    return [metres](double) { return metres; };
}

/// 12 m high, half way round.
double over_a_hill(double degrees) {
    return 6 - 6 * std::cos(degrees * std::numbers::pi / 180);
}

/// The middle of that road, with `first` and then `rest` in the column y.
std::string ring_rows(const std::string& first, const std::string& rest) {
    std::string text = "kind,x,y,z\n";
    for (int i = 0; i < 24; ++i) {
        const double angle = i * std::numbers::pi / 12;
        text += fmt::format("driveline,{:.3f},{},{:.3f}\n", 60 * std::cos(angle), i == 0 ? first : rest,
                            60 * std::sin(angle));
    }
    return text;
}

std::string line_markers(double ahead = 6) {
    return fmt::format(
        "o @finish\nv 59 0 0\nv 61 0 0\nv 60 0.1 0\nf -3 -2 -1\n"
        "o @ahead\nv 59 0 {0}\nv 61 0 {0}\nv 60 0.1 {0}\nf -3 -2 -1\n",
        ahead);
}

constexpr const char* wide_field = "o Field\nv -99 0 -99\nv 99 0 -99\nv 99 0 99\nv -99 0 99\nf -4 -3 -2 -1\n";

/// A mesh and the files beside it.
class MeshFolder {
public:
    explicit MeshFolder(const std::string& obj, const std::string& csv = {}, const std::string& toml = {}) {
        for (const auto& [name, text] :
             {std::pair{"a.obj", obj}, {"a.track.csv", csv}, {"a.track.toml", toml}}) {
            if (!text.empty()) {
                write_file(folder_ / name, bytes_of(text));
            }
        }
    }

    [[nodiscard]] std::string path(const std::string& name = "a.obj") const {
        return (folder_ / name).string();
    }
    [[nodiscard]] TrackData data() const { return open_track(path()).track->data(); }
    [[nodiscard]] Outcome info(const std::string& scale = "1") const {
        return run({"track", "info", path(), "--scale", scale});
    }

private:
    TemporaryFolder folder_;
};

void check_says(const Outcome& outcome, int status, std::string_view words) {
    BOOST_TEST(outcome.status == status, outcome.err);
    BOOST_TEST(contains(outcome.err, words), "expected '" << words << "', but: " << outcome.err);
}

void check_follows(const TrackData& data, const Heights& height) {
    double worst = 0;
    for (const DrivelineNode& node : data.loop) {
        const double degrees = std::atan2(node.centre.z, node.centre.x) * 180 / std::numbers::pi;
        worst = std::max(worst, std::abs(node.centre.y / 65536.0 - height(degrees)));
    }
    BOOST_TEST(worst < 0.1);
}

/// The place of the plot's text that reads `words`.
double label_at(const std::string& svg, const std::string& words, const char* axis) {
    pugi::xml_document document;
    BOOST_REQUIRE(document.load_file(svg.c_str()));
    const pugi::xml_node text = document.select_node(("//text[.='" + words + "']").c_str()).node();
    BOOST_REQUIRE_MESSAGE(!text.empty(), words);
    return text.attribute(axis).as_double();
}

}  // namespace

BOOST_AUTO_TEST_SUITE(causes)

BOOST_AUTO_TEST_CASE(a_wrong_axis_or_unit_is_named_and_the_advice_works) {
    const auto check = [](const std::string& name, std::string_view advice, const std::string& toml,
                          const std::string& scale) {
        const std::string file = fault_file("meshes/" + name);
        check_says(run({"track", "info", file}), 2, advice);
        const Outcome mended = MeshFolder{file_text(file), "", toml}.info(scale);
        BOOST_TEST(contains(mended.out, "375.9 m"), mended.err);  // 24 chords of a circle of 60 m.
        BOOST_TEST(mended.err == "");
    };
    check("z_up.obj", R"(put up = "z" in z_up.track.toml)", "up = 'z'", "1");
    check("model.obj", "a road 1.4 m wide, so its unit seems to be wrong; try --scale 10\n", "", "10");
    check("centimetres.obj", "try --scale 0.01\n", "", "0.01");
}

BOOST_AUTO_TEST_CASE(advice_allows_for_what_was_asked_and_for_both_faults_at_once) {
    const Outcome both = MeshFolder{file_text(fault_file("meshes/z_up.obj"))}.info("1000");
    check_says(both, 2, R"(up = "z")");
    check_says(both, 2, "--scale 1\n");
    const std::string road = ring_road("Road", level_at(0));
    check_says(MeshFolder{road, ring_rows("0", "0"), "up = 'z'"}.info(), 2, R"(up = "y")");
    check_says(MeshFolder{road, ring_rows("0", "0")}.info("0.01"), 2, "--scale 1\n");
}

BOOST_AUTO_TEST_CASE(a_model_that_happens_to_import_gets_a_warning) {
    const std::string obj = ring_road("Road", level_at(0)) + ring_road("@driveline", level_at(0));
    check_says(MeshFolder{obj + line_markers(20)}.info("0.1"), 0, "1.4 m wide");
}

BOOST_AUTO_TEST_CASE(no_frame_is_suggested_that_would_not_help) {
    const std::string obj = ring_road("Road", level_at(0)) + ring_road("@driveline", level_at(0));
    // Ten times the size would hide this fault, but the road is 14 m wide.
    check_says(MeshFolder{obj + line_markers(0.5)}.info(), 2, "is on the finish line");
    check_says(MeshFolder{obj}.info("0.1"), 2, "needs an object named @finish");
    const std::string moon = "o Moon\nv 0 20000 0\nv 1 20000 0\nv 0 20000 1\nf -3 -2 -1\n";
    check_says(MeshFolder{ring_road("Road", level_at(0)) + moon, ring_rows("0", "0")}.info(), 2,
               "'Moon' is 20000 m");
}

BOOST_AUTO_TEST_CASE(a_crowd_of_triangles_is_named_with_its_place_even_under_the_grid) {
    std::string obj = ring_road("Road", level_at(0)) + "o Stack\n";
    for (int i = 0; i <= 20'000; ++i) {
        obj += fmt::format("v 56 {0} -8\nv 66 {0} -8\nv 61 {0} -2\nf -3 -2 -1\n", 3 + i * 0.00002);
    }
    const Outcome outcome = MeshFolder{obj, ring_rows("0", "0")}.info();
    check_says(outcome, 2,
               "too many triangles lie over one another near x = 61, y = 3, z = -6 (in Blender 61, 6, 3)");
}

BOOST_AUTO_TEST_CASE(a_loop_is_too_steep_and_no_jump) {
    const std::string loop = fault_file("physics/loop.kstrack");
    const Outcome outcome = run({"track", "check", loop, "--json"});
    BOOST_TEST(outcome.status == 1);
    const nlohmann::json findings = outcome.json().at("findings");
    BOOST_REQUIRE(findings.size() == 2U);  // Up and down.
    for (const nlohmann::json& finding : findings) {
        BOOST_TEST(finding.at("kind") == "steep");
        BOOST_TEST(finding.at("blender_position")[1].get<double>() ==
                   -finding.at("position")[2].get<double>());
    }
    BOOST_TEST(contains(run({"track", "check", loop}).out, "the road is too steep"));
}

BOOST_AUTO_TEST_CASE(a_road_is_too_steep_to_import_quietly_from_50_degrees) {
    // A quad is 5.2 m long, so 5 m is a climb of 44° and 9 m one of 60°.
    const auto climbing = [](double rise) {
        const auto height = [rise](double degrees) {
            return degrees > 90 && degrees < 190 ? rise * (190 - degrees) / 95 : 0;
        };
        return ring_road("Road", height) + ring_road("@driveline", height) + line_markers();
    };
    BOOST_TEST(MeshFolder{climbing(5)}.info().err == "");
    const MeshFolder steep{climbing(9)};
    check_says(steep.info(), 0, "the road near x = 0, y = 0, z = 60 (in Blender 0, -60, 0) is too steep");
    BOOST_TEST(run({"track", "check", steep.path(), "--json"}).json().at("findings").at(0).at("kind") ==
               "steep");

    const std::string banked = ring_road("Road", level_at(0), 20) + ring_road("@driveline", level_at(0), 20);
    check_says(MeshFolder{banked + line_markers()}.info(), 2, "is too steep");
}

BOOST_AUTO_TEST_CASE(a_mesh_with_no_course_is_plotted_in_its_own_coordinates) {
    const MeshFolder folder{file_text(fault_file("meshes/bare.obj"))};
    const std::string svg = folder.path("a.svg");
    check_says(folder.info(), 2, "has no driveline");
    for (const char* scale : {"1", "2"}) {
        const Outcome outcome =
            run({"track", "plot", folder.path(), "--out", svg, "--json", "--scale", scale});
        BOOST_REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
        BOOST_TEST(outcome.json().at("triangles") == 48);
        // The ring is centred on the page, and 134 of the file's units take most of its 860 pixels.
        BOOST_TEST(label_at(svg, "x 0", "x") == 600);
        const double down = label_at(svg, "z 60", "y") - label_at(svg, "z -60", "y");
        BOOST_TEST((down > 700 && down < 770), down);
    }
    const MeshFolder upright{"v -70 -70 0\nv 70 -70 0\nv 0 70 0\nf 1 2 3\n"};
    check_says(run({"track", "plot", upright.path(), "--out", svg}), 0, R"(up = "z")");
    const MeshFolder turned{file_text(upright.path()), "", "up = 'z'"};
    BOOST_REQUIRE(run({"track", "plot", turned.path(), "--out", svg}).status == 0);
    BOOST_TEST(label_at(svg, "y 60", "y") < label_at(svg, "y -60", "y"));
}

BOOST_AUTO_TEST_CASE(a_course_written_at_no_height_is_raced_on_its_hill) {
    const LoadedTrack track = open_track(fault_file("meshes/hill.obj"));
    check_follows(track.track->data(), level_at(9));
    Simulation simulation{race_for(track, 2, setup_for(1).vehicles, 1)};
    drive_to_end(simulation, RacingLine{*track.track});
    BOOST_TEST((simulation.state.end == RaceEnd::all_finished));
    BOOST_TEST(simulation.count(EventKind::respawn) == 0);
}

BOOST_AUTO_TEST_CASE(heights_follow_the_road_up_and_down_and_over_a_field) {
    const std::string road = ring_road("Road", over_a_hill);
    const TrackData data = MeshFolder{road, ring_rows("0", "0") + "banana,-60,0,0\n"}.data();
    check_follows(data, over_a_hill);
    BOOST_TEST(abs(data.pickups.at(0).ground.position().y - 12_fx) < 0.1_fx);
    check_follows(MeshFolder{road + wide_field, ring_rows("", "")}.data(), over_a_hill);
    const auto valley = [](double degrees) { return -over_a_hill(degrees); };
    check_follows(MeshFolder{ring_road("Road", valley), ring_rows("0", "0")}.data(), valley);
    check_follows(
        MeshFolder{ring_road("Road", level_at(9)), "x,z\n60,0\n0,60\n-60,0\n0,-60\n42,-42\n52,-30\n58,-15\n"}
            .data(),
        level_at(9));
}

BOOST_AUTO_TEST_CASE(a_level_course_keeps_its_height_over_a_pit) {
    const auto pit = [](double degrees) { return degrees > 90 && degrees < 110 ? -20.0 : 0.0; };
    check_follows(MeshFolder{ring_road("Road", pit), ring_rows("0", "0")}.data(), level_at(0));
}

BOOST_AUTO_TEST_CASE(a_choice_of_floors_is_named_and_one_height_settles_it) {
    const std::string obj = ring_road("Road", level_at(9)) + wide_field;
    check_says(MeshFolder{obj, ring_rows("", "")}.info(), 2, "9.0 m or on the one at 0.0 m, near x = 60");
    check_follows(MeshFolder{obj, ring_rows("9", "")}.data(), level_at(9));
    check_says(MeshFolder{obj, ring_rows("9", "") + "oil,-60,,0\n"}.info(), 2,
               "a.track.csv:26: 'oil': could be");
    // Past a gap in the road, the lap could go on over the field.
    const auto gap = [](double degrees) { return degrees > 90 && degrees < 110 ? 0.0 : 9.0; };
    check_says(MeshFolder{ring_road("Road", gap) + wide_field, ring_rows("9", "")}.info(), 2, "could be");
    check_says(MeshFolder{obj, ring_rows("20", "21")}.info(), 2, "m over the nearest floor");
}

BOOST_AUTO_TEST_CASE(info_shows_what_each_material_became) {
    const MeshFolder folder{ring_road("Road\nusemtl Tarmac", level_at(0)) +
                                ring_road("Verge\nusemtl thin_ice", level_at(-1)) +
                                ring_road("Pad\nusemtl zipper", level_at(0.01), 0, 1),
                            ring_rows("0", "0")};
    const nlohmann::json expected{{"Tarmac", "road"}, {"thin_ice", "ice"}, {"zipper", "road"}};
    BOOST_TEST(run({"track", "info", folder.path(), "--json"}).json().at("surfaces") == expected);
    const std::string text = folder.info().out;
    for (const char* row : {"as ice: thin_ice\n", "as road: Tarmac\n", "as road, zipper: zipper\n"}) {
        BOOST_TEST(contains(text, row), text);
    }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::test
