#include "import/vehicle_file.hpp"

#include <boost/test/unit_test.hpp>

#include "content/vehicles.hpp"
#include "local/vehicle_settings.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/paths.hpp"

namespace kartstep::test {
namespace {

Vehicle vehicle_of(std::string_view text) {
    return vehicle_from_toml(parse_toml(text, "kart.toml"), "kart");
}

}  // namespace

BOOST_AUTO_TEST_SUITE(vehicle_files)

BOOST_AUTO_TEST_CASE(each_built_in_vehicle_is_its_toml_file) {
    for (const std::string& name : builtin_vehicle_names()) {
        const std::filesystem::path file = source_path("shared/content/vehicles") / (name + ".toml");
        BOOST_TEST((open_vehicle(file.string()).tuning == open_vehicle(name).tuning), name);
    }
    BOOST_TEST((open_vehicle("dkr/diddy").tuning == Tuning{dkr::Tuning{}}));
    BOOST_TEST((open_vehicle("dkr/velocity-101").tuning ==
                Tuning{dkr::Tuning{.speed_limit = Exact::whole(63), .full_downhill = true}}));
}

BOOST_AUTO_TEST_CASE(a_decimal_is_rounded_once_and_not_through_double) {
    // 1 + 2^-24 is halfway between two binary32 numbers. This is above it, by less than a double can tell.
    const Vehicle vehicle =
        vehicle_of("name = 'é'\nmodel = 'dkr'\nspeed_limit = 1.000_000_059_604_644_78\n[drag]\nsand = 2e-2");
    const auto& car = std::get<dkr::Tuning>(vehicle.tuning);
    BOOST_TEST(binary32_bits(car.speed_limit) == 0x3f800001U);
    BOOST_TEST(binary32_bits(car.drag[2]) == 0x3ca3d70aU);
    BOOST_TEST(vehicle.name == "é");
}

BOOST_AUTO_TEST_CASE(a_bad_file_is_refused_with_its_line_and_the_remedy) {
    for (const auto& [text, message] : std::initializer_list<std::pair<std::string, std::string>>{
             {"weight = 1", "needs a model"},
             {"base = 'dkr/didy'", "kart.toml:1: base 'dkr/didy' is unknown; the nearest is 'dkr/diddy'"},
             {"model = 'dkr'\n\nwieght = 1",
              "kart.toml:3: a dkr vehicle has no key 'wieght'; the nearest is 'weight'"},
             {"model = 'dkr'\n[drag]\nroad = 1",
              "kart.toml:3: drag.road must be a number from 0.001 to 0.05"},
             {"model = 'dkr'\nweight = nan", "weight must be a number"},
             {"model = 'dkr'\naccel = [0.1, 0.2]", "accel must be a list of 14 numbers"},
             {"model = 'dkr'\nfull_downhill = 1", "must be false or true"},
             {"model = 'dkr'\nweight = 1,5", "kart.toml:2: "},
         }) {
        BOOST_TEST(refuses([source = text] { return vehicle_of(source); }, message));
    }
    BOOST_TEST(refuses([] { return open_vehicle("dkr/hevy"); }, "'dkr/heavy'"));
}

BOOST_AUTO_TEST_CASE(a_setting_overrides_a_key_or_one_element_of_a_list) {
    std::vector<Vehicle> vehicles{open_vehicle("dkr/diddy"), open_vehicle("dkr/heavy")};
    apply_setting(vehicles, "accel[13] = 0.5");
    for (const Vehicle& vehicle : vehicles) {
        BOOST_TEST(binary32_bits(std::get<dkr::Tuning>(vehicle.tuning).accel[13]) == 0x3f000000U);
    }
    BOOST_TEST(refuses([&] { apply_setting(vehicles, "weight"); }, "KEY=VALUE"));
    BOOST_TEST(refuses([&] { apply_setting(vehicles, "gravty=3"); }, "the nearest is 'gravity'"));
}

BOOST_AUTO_TEST_CASE(a_setting_can_name_the_model_or_vehicle_that_it_is_for) {
    std::vector<Vehicle> vehicles{open_vehicle("dkr/diddy"), open_vehicle("pod/sebulba"),
                                  open_vehicle("pod/gasgano")};
    BOOST_TEST(refuses([&] { apply_setting(vehicles, "accel=2"); }, "14 numbers for dkr/diddy"));
    apply_setting(vehicles, "pod:accel=2");
    apply_setting(vehicles, "pod/gasgano:accel=1");
    BOOST_TEST((std::get<pod::Tuning>(vehicles[1].tuning).accel == 2_fx));
    BOOST_TEST((std::get<pod::Tuning>(vehicles[2].tuning).accel == 1_fx));
    BOOST_TEST(refuses([&] { apply_setting(vehicles, "grip:weight=2"); }, "'grip' is neither"));
}

BOOST_AUTO_TEST_CASE(a_value_with_more_decimals_than_are_kept_is_rounded) {
    const auto with_drag = [](const std::string& text) {
        Vehicle vehicle = open_vehicle("dkr/diddy");
        apply_setting({&vehicle, 1}, "drag.road=" + text);
        return vehicle;
    };
    BOOST_TEST((with_drag("0.0012345678901234567") == with_drag("0.001234567890123457")));
    BOOST_TEST((with_drag("4.9999999999999999e-03") == with_drag("0.005")));
    BOOST_TEST(refuses([&] { return with_drag("1e-40"); }, "from 0.001 to 0.05"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::test
