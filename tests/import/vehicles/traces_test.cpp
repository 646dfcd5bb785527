#include <boost/test/unit_test.hpp>
#include <cmath>

#include "import/input_script.hpp"
#include "import/vehicle_file.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/simulation.hpp"

namespace kartstep::test {
namespace {

InputScript script_of(std::string_view text, const std::string& vehicle = "dkr/diddy") {
    return parse_input_script({text, "in.csv"}, open_vehicle(vehicle).tuning);
}

double final_speed(const InputScript& script) {
    Bench bench{script.tuning, script.cheats};
    for (const auto& [tick, repeat] : script.steps) {
        for (std::size_t i = 0; i < repeat; ++i) {
            bench.step(tick);
        }
    }
    return real(bench.readout().speed);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(traces)

BOOST_AUTO_TEST_CASE(every_row_of_every_dkr_trace_matches_bit_for_bit) {
    int files = 0;
    for (const auto& entry : std::filesystem::directory_iterator{source_path("tests/data/dkr")}) {
        if (entry.path().extension() != ".csv") {
            continue;
        }
        ++files;
        const CsvTable table = CsvTable::read(entry.path());
        const InputScript script = parse_input_script(table, open_vehicle("dkr/diddy").tuning);
        BOOST_REQUIRE(script.steps.size() + 2 == table.rows().size());
        Bench bench{script.tuning, script.cheats};
        for (std::size_t tick = 0; tick < script.steps.size(); ++tick) {
            bench.step(script.steps[tick].tick);
            const dkr::SpeedState& got = std::get<dkr::State>(bench.state()).speed;
            const std::vector<std::string>& cells = table.rows()[tick + 2].cells;
            const auto pattern = [&](std::size_t column) {
                return from_binary32_bits(static_cast<std::uint32_t>(std::stoul(cells[column], nullptr, 16)));
            };
            if (got.velocity != pattern(12) || got.throttle != pattern(13) || got.brake != pattern(14) ||
                got.drift != std::stoi(cells[15]) || got.boost_timer != std::stoi(cells[16])) {
                BOOST_FAIL(entry.path() << " differs at line " << tick + 3);
            }
        }
    }
    BOOST_TEST(files == 19);
}

BOOST_AUTO_TEST_CASE(the_built_in_cars_reach_their_known_speeds) {
    BOOST_TEST(std::abs(final_speed(script_of("a,repeat\n1,400")) - 12.02) < 0.005);
    BOOST_TEST(std::abs(final_speed(script_of("a,bananas,repeat\n1,10,400")) - 13.44) < 0.005);
    BOOST_TEST(std::abs(final_speed(script_of("a,terrain,repeat\n1,grass,400")) - 8.38) < 0.005);
    BOOST_TEST(std::abs(final_speed(script_of("boost,repeat\n45,600")) - 50.4) < 0.005);
    BOOST_TEST(std::abs(final_speed(script_of("boost,repeat\n45,600", "dkr/velocity-101")) - 62.5) < 0.005);
}

BOOST_AUTO_TEST_CASE(the_write_ups_car_gains_eight_times_downhill_what_it_loses_uphill) {
    const double uphill = final_speed(script_of("pitch\n0.125", "dkr/velocity-101"));
    BOOST_TEST(std::abs(uphill + 2 * 0.45 * 0.125 / 4) < 1e-7);
    BOOST_TEST(std::abs(final_speed(script_of("pitch\n-0.125", "dkr/velocity-101")) + 8 * uphill) < 1e-7);
    BOOST_TEST(std::abs(final_speed(script_of("pitch\n-0.125")) + uphill) < 1e-7);
}

BOOST_AUTO_TEST_CASE(a_spreadsheets_script_reads_like_the_clean_one) {
    const double clean = final_speed(script_of("a,stick_x,pitch,repeat\n1,20,0.25,30\n0,0,0,5\n"));
    BOOST_TEST(final_speed(script_of("My lap;;\r\n\r\nRepeat;Pitch;Stick "
                                     "X;A;Note\r\n30;0,25;20,0;TRUE;\"a;b\"\r\n5;;;false\r\n;;;\r\n")) ==
               clean);
    BOOST_TEST(script_of("a,stik_x,velocity\n1,5,0").warnings ==
               std::vector<std::string>{"in.csv:1: ignoring the column 'stik_x'"});
}

BOOST_AUTO_TEST_CASE(a_bad_script_is_refused_with_its_line) {
    for (const auto& [text, message] : std::initializer_list<std::pair<std::string, std::string>>{
             {"", "in.csv: has no header"},
             {"a,a\n1,1", "in.csv:1: the column a appears twice"},
             {"a\n1\n\n2", "in.csv:4: a must be a whole number from 0 to 1, not '2'"},
             {"a,pitch\n1,0,25", "in.csv:2: the row has more cells"},
             {"a;repeat\n1;1.000", "is ambiguous"},
             {"pitch\n00000001", "the bit pattern"},
             {"stick_x\n71", "from -70 to 70"},
             {"wheel2\nlava", "wheel2 must be road, grass"},
             {"pitch\n40000000", "pitch must be from -1 to 1"},
             {"# cheats = fly\na", "in.csv:1: cheats must be"},
             {"# accel=3f800000\na", "14 bit patterns"},
             {"repeat\n9000000\n9000000", "in.csv:3: the script is longer"},
         }) {
        BOOST_TEST(refuses([source = text] { return script_of(source); }, message));
    }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::test
