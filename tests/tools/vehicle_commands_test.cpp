#include <boost/test/unit_test.hpp>

#include "content/vehicles.hpp"
#include "handling/bench.hpp"
#include "import/file_content.hpp"
#include "import/material_list.hpp"
#include "import/vehicle_file.hpp"
#include "inspect/speed_run.hpp"
#include "inspect/vehicle_report.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/file_text.hpp"
#include "tests/tools/command_line.hpp"
#include "tools/cli/race_options.hpp"

namespace kartstep::test {
namespace {

constexpr std::string_view loose_sand =
    "# Ours.\r\n\r\n\"Beach/SAND.rgb\"\tN N N 0.0 Y N 0.0000004 N N N Y\r\n";

struct Files : TemporaryFolder {
    [[nodiscard]] std::string file(const std::string& name, std::string_view text) const {
        write_file(path() / name, bytes_of(text));
        return path() / name;
    }
};

Vehicle read_back(const Vehicle& vehicle) {
    return vehicle_from_toml(parse_toml(vehicle_toml(vehicle, {}), "shown"), "");
}

double number_at(const Outcome& outcome, const std::string& pointer, std::size_t line = 0) {
    BOOST_REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
    return outcome.json(line).at(nlohmann::json::json_pointer{pointer});
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(vehicle_commands, Files)

BOOST_AUTO_TEST_CASE(a_shown_vehicle_reads_back_exactly) {
    for (const std::string& name : builtin_vehicle_names()) {
        BOOST_TEST((read_back(open_vehicle(name)) == open_vehicle(name)), name);
    }
    const Vehicle odd{"a \"b\"\\\n\x7f é",
                      grip::Tuning{.friction_slip = PackedDecimal{{123456789012345, -21}}}};
    BOOST_TEST((read_back(odd) == odd));
    const Outcome shown = run({"vehicle", "show", "pod/sebulba", "--set", "upgrades.accel=Mag-6"});
    BOOST_TEST((open_vehicle(file("mine.toml", shown.out)) ==
                open_one_vehicle(Words{"pod/sebulba"}, Words{"upgrades.accel=5"})));
}

BOOST_AUTO_TEST_CASE(every_key_of_every_model_is_checked_with_its_line) {
    for (std::size_t model = 0; model < Models::names.size(); ++model) {
        const auto open = [&](const std::string& line) {
            const std::string text = "model = '" + std::string{Models::names[model]} + "'\n" + line;
            return vehicle_from_toml(parse_toml(text, "v"), "v");
        };
        for (const FieldValue& value : tuning_fields(default_tuning(model), physics_version_latest)) {
            const std::string key{value.field.name};
            BOOST_TEST(refuses([&] { return open(key + "q = 1"); }, "the nearest is '" + key + "'"));
            for (const char* const beyond : {" = -1", " = 1e8"}) {
                BOOST_TEST(refuses([&] { return open(key + beyond); }, "v:2: " + key + " must be "));
            }
        }
        BOOST_TEST(
            refuses([&] { return open("nmae = 'x'"); }, "vehicle has no key 'nmae'; the nearest is 'name'"));
    }
}

BOOST_AUTO_TEST_CASE(show_measures_what_the_formulas_predict) {
    // Ebe is at share s of 50 m/s after 2.5 / 1.5 × s / (1 - s) seconds.
    const Outcome pod = run({"vehicle", "show", "pod/ebe-endocott", "--json", "--set", "upgrades.cooling=5"});
    BOOST_TEST(number_at(pod, "/surfaces/road/top_speed_m_s") == 50);
    BOOST_TEST(number_at(pod, "/surfaces/sand/top_speed_m_s") == 37.5);
    BOOST_TEST(std::abs(number_at(pod, "/surfaces/road/to_90_percent_s") - 15) < 0.05);
    BOOST_TEST(number_at(pod, "/upgraded/cooling") == 19);
    // On sand a grip of 1 allows 9.81 / 2 m/s², and half the top speed is 12.5 m/s.
    const Outcome kart = run({"vehicle", "show", "grip/tux", "--json"});
    BOOST_TEST(std::abs(number_at(kart, "/surfaces/sand/to_50_percent_s") - 12.5 / 4.905) < 0.04);
    BOOST_TEST(run({"vehicle", "list", "--json"}).text("name") == builtin_vehicle_names().front());
}

BOOST_AUTO_TEST_CASE(every_models_plotted_speed_is_the_distance_it_covers) {
    const Material road = default_material(Surface::road);
    for (std::size_t model = 0; model < Models::names.size(); ++model) {
        Bench bench{default_tuning(model)};
        for (int tick = 0; tick < 20 * ticks_per_second; ++tick) {
            bench.step({.input = {.buttons = button::a}, .wheels = {&road, &road, &road, &road}});
        }
        const double covered = to_double(length(bench.motion().travel)) * ticks_per_second;
        BOOST_TEST(std::abs(run_speeds(default_tuning(model), road, {.seconds = 20}).back() - covered) <
                   0.01);
    }
}

BOOST_AUTO_TEST_CASE(the_exact_car_still_has_a_floor_after_ten_minutes) {
    const Vehicle fast = open_one_vehicle(Words{"dkr/exact"}, Words{"accel[12]=2", "accel[13]=2"});
    const std::vector<double> speeds = run_speeds(fast.tuning, default_material(Surface::road),
                                                  {.seconds = 600, .start_speed = 50, .coast_at = 570});
    BOOST_TEST(speeds.at(std::size_t{570} * 30) > 70);
    BOOST_TEST(speeds.back() < 0.01);
}

BOOST_AUTO_TEST_CASE(an_exact_vehicles_own_values_read_back_and_are_marked_as_ours) {
    for (const std::string base : {"dkr/exact", "dkr/plane"}) {
        const std::string mine = file("mine.toml", "base = '" + base + "'\n[wheel]\nx = [-7.1, 7.1, -9, 9]");
        const Outcome shown = run({"vehicle", "show", mine, "--set", "wheel.radius[3]=1.0000001"});
        BOOST_TEST(contains(shown.out, "wheel.x = [-7.1, 7.1, -9, 9] # ours: "));
        BOOST_TEST(contains(shown.out, "wheel.radius = [10, 10, 10, 1.0000001] # ours: "));
        BOOST_TEST((open_vehicle(file("shown.toml", shown.out)) ==
                    open_one_vehicle(Words{mine}, Words{"wheel.radius[3]=1.0000001"})));
    }
}

BOOST_AUTO_TEST_CASE(plot_compares_values_of_a_key_and_keeps_names_as_text) {
    const std::string runner = file("r.toml", "name = '<b>'\nmodel = 'momentum'");
    const Outcome laws = run({"vehicle", "plot", runner, "--vary", "law=linear,full", "--from", "10",
                              "--coast-at", "0", "--json", "--out", path() / "p.svg"});
    BOOST_TEST(number_at(laws, "/speeds_m_s/90", 0) == 4);
    BOOST_TEST(number_at(laws, "/speeds_m_s/90", 1) == 6.754);
    BOOST_TEST(contains(file_text(path() / "p.svg"), "&lt;b&gt;, law=full"));
    const Outcome boosted =
        run({"vehicle", "plot", "pod/ebe-endocott", "--boost-at", "0", "--json", "--out", path() / "p.svg"});
    BOOST_TEST(number_at(boosted, "/speeds_m_s/30") == 51.75);
    BOOST_TEST(run({"vehicle", "plot", runner, "--out", runner}).status == 2);
}

BOOST_AUTO_TEST_CASE(a_kart_file_inherits_from_a_config_in_either_order) {
    const std::string config =
        file("stk_config.data",
             "; (\n(config (x #t \")\") (kart-defaults (gears 1 2) (mass 250) (friction-slip 3000000)))");
    const std::string plain = file("plain.tkkf", "(tuxkart-kart (name _(\"A \\\"B\\\";\")))");
    const std::string own = file("own.kart", "(tuxkart-kart (friction-slip 5000000))");
    const auto kart = [](const std::string& name, std::int64_t millions) {
        return Vehicle{name, grip::Tuning{.friction_slip = PackedDecimal{{millions, 6}}, .weight = 2_fx}};
    };
    for (const Words& names : {Words{config, plain, own, plain}, Words{plain, own, config, plain}}) {
        const VehicleSet set = open_vehicles(names, {});
        BOOST_TEST((set.vehicles == std::vector{kart("A \"B\";", 3), kart("own", 5)}));
        BOOST_TEST((set.order == std::vector<std::size_t>{0, 1, 0}));
    }
    BOOST_TEST((open_vehicle(config) == kart("stk_config", 3)));
    BOOST_TEST((open_vehicle(plain).tuning == open_vehicle("grip/tux").tuning));
    const std::string later = file("later.data", "(config (kart-defaults (friction-slip 1000000)))");
    BOOST_TEST((open_one_vehicle(Words{config, plain, later}, {}) == kart("A \"B\";", 1)));
    BOOST_TEST(number_at(run({"vehicle", "show", own, "--json"}), "/surfaces/sand/grip") == 0.5);
}

BOOST_AUTO_TEST_CASE(a_bad_legacy_file_is_refused_with_its_line) {
    using Cases = std::initializer_list<std::pair<std::string, std::string>>;
    for (const auto& bad : Cases{{"", ":1: expected a list"},
                                 {"(tuxkart-kart\n(name \"x))", ":2: a quote is never closed"},
                                 {"\n(tuxkart-kart (mass 1)", ":2: a '(' is never closed"},
                                 {"(tuxkart-kart)\r(mass 1))", ":2: more follows"},
                                 {"(tuxkart-kart\r\n(friction-slip 0))",
                                  ":2: friction-slip must be a number from 0.0000001 to 10000000"},
                                 {"(tuxkart-kart (mass))", ":1: mass must have one value"},
                                 {"(tuxkart-track)", "must start with tuxkart-kart or config"},
                                 {"(config)", "no (kart-defaults"},
                                 {std::string(100'000, '('), "nested more than 32 deep"}}) {
        BOOST_TEST(refuses([&] { return open_vehicle(file("k.kart", bad.first)); }, bad.second));
    }
    for (const auto& bad : Cases{{"sand N N N 0 Y N 1 N N N Y", "m:2: a line must start"},
                                 {"\"a\" N N N 0 Y N 1 N N N", "m:2: 'a' has 10 fields"},
                                 {"\"a\" N N 0 N Y N 1 N N N Y", "m:2: alpha must"},
                                 {"\"a\" N N N 0 Y N 0,5 N N N Y", "m:2: friction must"},
                                 {"\"a\" N N N 0 Y N -1e-20 N N N Y", "m:2: friction must"}}) {
        const auto add = [&] {
            MaterialList{}.add("#\r\n" + bad.first, "m");
            return 0;
        };
        BOOST_TEST(refuses(add, bad.second));
    }
}

BOOST_AUTO_TEST_CASE(materials_override_a_track_by_base_name_and_later_files_win) {
    const std::string first =
        file("a.dat", "\"sand\" N N N 0 Y N 1 N N Y Y\n\"grass.png\" N N N 0 Y N .5 N yes Y N");
    const std::string second = file("b.dat", loose_sand);
    std::vector materials{default_material(Surface::sand), default_material(Surface::grass),
                          default_material(Surface::ice)};
    Words warnings;
    override_materials(materials, Words{first, second}, warnings);
    BOOST_TEST(warnings.empty());
    BOOST_TEST((materials == std::vector<Material>{{"sand", Surface::sand, {4, -7}},
                                                   {"grass", Surface::grass, {5, -1}, 1_fx, true, true},
                                                   default_material(Surface::ice)}));

    const std::string stock = run({"track", "info", "dunes", "--json"}).text("hash");
    BOOST_TEST(run({"track", "info", "dunes", "--json", "--materials", second}).text("hash") != stock);
    const Outcome unmatched =
        run({"track", "info", "dunes", "--json", "--materials", file("c.dat", "# None.")});
    BOOST_TEST(unmatched.text("hash") == stock);
    BOOST_TEST(contains(unmatched.err, "changes nothing"));

    const fs::path replay = path() / "r.ksr";
    BOOST_TEST(run({"race", "--track", "dunes", "--materials", second, "--vehicle", "grip/tux", "--karts",
                    "1", "--time-limit", "5", "--out", replay})
                   .status == 0);
    BOOST_TEST(run({"verify", replay}).status == 0);
}

BOOST_AUTO_TEST_CASE(trace_takes_textures_as_terrain) {
    const Outcome traced = run({"trace", "--vehicle", "grip/tux", "--materials", file("m.dat", loose_sand),
                                file("in.csv", "a,terrain\n0,sand.rgb\n0,unlisted\n")});
    BOOST_TEST(contains(traced.out, "tick,speed,velocity,grip,"));
    BOOST_TEST(contains(traced.out, "\n1,0,0,4,"));
    BOOST_TEST(contains(traced.out, "\n2,0,0,10000000,"));
}

BOOST_AUTO_TEST_CASE(supertuxkarts_own_files_load_and_its_2008_sand_has_a_grip_of_one,
                     *needs(sample_path("stk-legacy"))) {
    const fs::path folder = sample_path("stk-legacy/2008-02-26");
    const Vehicle tux = open_one_vehicle(Words{folder / "tuxkart.tkkf", folder / "stk_config.data"}, {});
    BOOST_TEST(tux.name == "Tux");
    for (const auto& [date, grip] :
         {std::pair{"2007-05-27", 5000000_fx}, {"2007-12-17", 1_fx}, {"2008-02-26", 1_fx}}) {
        const MaterialList list =
            MaterialList::read(Words{sample_path("stk-legacy") / date / "materials.dat"});
        BOOST_REQUIRE(list.find("sand") != nullptr);
        BOOST_TEST((rate_ground(tux.tuning, list.find("sand")->material) == grip), date);
    }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::test
