#include <bit>
#include <boost/test/unit_test.hpp>
#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

#include "import/csv_table.hpp"
#include "import/input_script.hpp"
#include "tests/tools/command_line.hpp"

namespace kartstep::test {
namespace {

struct Tracing : TemporaryFolder {
    [[nodiscard]] std::string saved(std::string_view text, const std::string& name = "in.csv") const {
        write_file(path() / name, bytes_of(text));
        return path() / name;
    }

    [[nodiscard]] Outcome attempt(const std::string& vehicle, std::string_view text,
                                  const std::string& name = "in.csv") const {
        return run({"trace", "--vehicle", vehicle, saved(text, name)});
    }

    [[nodiscard]] std::string traced(const std::string& vehicle, std::string_view text) const {
        const Outcome outcome = attempt(vehicle, text);
        BOOST_REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
        return outcome.out;
    }

    void check_refusal(const std::string& vehicle, std::string_view text, std::string_view message,
                       const std::string& name = "in.csv") const {
        const Outcome outcome = attempt(vehicle, text, name);
        BOOST_TEST((outcome.status == 2 && outcome.out.empty() && contains(outcome.err, message)),
                   "expected " << message << ", got " << outcome.err);
    }
};

std::string reference_trace(const std::string& name) {
    return file_text(source_path("tests/data/dkr/" + name + ".csv"));
}

/// The cells under `name`, in the first row that is no comment.
Words cells_under(const CsvTable& table, std::string_view name) {
    auto row = std::ranges::find(table.rows(), false, &CsvRow::comment);
    const auto column = static_cast<std::size_t>(std::ranges::find(row->cells, name) - row->cells.begin());
    BOOST_REQUIRE_MESSAGE(column < row->cells.size(), "no column " << name);
    Words cells;
    while (++row != table.rows().end()) {
        cells.emplace_back(row->cell(column));
    }
    return cells;
}

std::string last_cell(const std::string& output, std::string_view name) {
    return cells_under({output, "out"}, name).back();
}

/// Each line of `text` as `rewrite` returns it.
std::string with_lines(const std::string& text, const auto& rewrite) {
    std::istringstream lines{text};
    std::string result;
    for (std::string line; std::getline(lines, line);) {
        result += rewrite(line);
    }
    return result;
}

/// A sample's bytes are two of buttons, and the stick's x and y.
std::string movie_of(char version, char controller_flags, char stated, const std::vector<int>& sample_bytes) {
    std::string movie(version < 3 ? 512 : 1024, '\0');
    movie.replace(0, 4, "M64\x1a");
    movie[0x04] = version;
    movie[0x18] = stated;
    movie[0x20] = controller_flags;
    for (const int byte : sample_bytes) {
        movie += static_cast<char>(byte);
    }
    return movie;
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(trace_command, Tracing)

BOOST_AUTO_TEST_CASE(every_column_of_every_car_and_plane_trace_matches) {
    for (const auto& [folder, vehicle, files, expected_columns] :
         {std::tuple{"car", "dkr/exact", 27, 22}, std::tuple{"plane", "dkr/plane", 9, 17}}) {
        int count = 0;
        for (const auto& entry : fs::directory_iterator{source_path("tests/data/dkr") / folder}) {
            ++count;
            const Outcome outcome = run({"trace", "--vehicle", vehicle, entry.path()});
            BOOST_REQUIRE_MESSAGE(outcome.status == 0 && outcome.err.empty(), outcome.err);
            const CsvTable got{outcome.out, "out"};
            const CsvTable wanted = CsvTable::read(entry.path());
            const Words& names = std::ranges::find(wanted.rows(), false, &CsvRow::comment)->cells;
            BOOST_REQUIRE(names.end() - std::ranges::find(names, "x") == expected_columns);
            for (auto name = std::ranges::find(names, "x"); name != names.end(); ++name) {
                BOOST_TEST((cells_under(got, *name) == cells_under(wanted, *name)),
                           entry.path() << " differs in " << *name);
            }
        }
        BOOST_TEST(count == files);
    }
}

BOOST_AUTO_TEST_CASE(a_trace_reads_alike_however_it_is_saved) {
    const std::string text = reference_trace("car/corner");
    const std::string clean = traced("dkr/exact", text);
    const auto inputs_only = [](const std::string& line) {
        std::size_t end = 0;
        for (int column = 0; column < 10; ++column) {
            end = line.find(',', end + 1);
        }
        return line.substr(0, line.starts_with('#') ? line.size() : end) + '\n';
    };
    const auto semicolons = [](std::string line) {
        std::ranges::replace(line, ',', ';');
        return line + ";;\r\n";
    };
    const auto quoted_header = [](const std::string& line) {
        return line.starts_with('#') ? '"' + line + "\",,\r\n" : line + "\r\n";
    };
    const auto zeros_as_numbers = [](std::string line) {
        const std::size_t at = line.find(",00000000");
        return (at == std::string::npos ? line : line.replace(at, 9, ",0")) + '\n';
    };
    const std::string inputs = with_lines(text, inputs_only);
    for (const std::string& variant :
         {inputs, "\xef\xbb\xbf" + with_lines(inputs, semicolons), with_lines(inputs, quoted_header),
          with_lines(inputs, zeros_as_numbers)}) {
        BOOST_TEST((traced("dkr/exact", variant) == clean));
    }
}

BOOST_AUTO_TEST_CASE(a_missing_header_means_the_vehicle_on_a_flat_floor) {
    const std::string text = reference_trace("car/steer");
    const std::string rows = text.substr(text.find("a,b,r"));
    BOOST_TEST((traced("dkr/exact", rows) == traced("dkr/exact", text)));
    BOOST_TEST((traced("dkr/exact", "# world=flat\n# accel=diddy\n# start=80000000,41200000,0\n" + rows) ==
                traced("dkr/exact", text)));
}

BOOST_AUTO_TEST_CASE(the_header_overrides_the_vehicle_and_set_overrides_the_header) {
    const std::string mine = saved("base = 'dkr/exact'\nwheel.radius = [20, 20, 20, 20]", "mine.toml");
    const auto height = [&](const std::string& header, const Words& settings) {
        Words words{"trace", "--vehicle", mine, saved(header + "a,repeat\n0,60")};
        words.insert(words.end(), settings.begin(), settings.end());
        return std::bit_cast<float>(
            static_cast<std::uint32_t>(std::stoul(last_cell(run(words).out, "y"), nullptr, 16)));
    };
    const std::string text = reference_trace("car/steer");
    const std::string header = text.substr(0, text.find("a,b,r"));
    BOOST_TEST(height("", {}) == 20);
    BOOST_TEST(height(header, {}) == 10);
    BOOST_TEST(height(header, {"--set", "dkr-exact:wheel.radius=5,5,5,5"}) == 5);
}

BOOST_AUTO_TEST_CASE(an_ordinary_scripts_columns_keep_their_meaning) {
    const auto car = [&](std::string_view text) { return traced("dkr/exact", text); };
    BOOST_TEST((car("a,terrain,pitch,repeat\n1,sand,0,30") == car("a,surface,repeat\n1,sand,30")));
    BOOST_TEST((car("a,surface,repeat\n1,sand,30") != car("a,repeat\n1,30")));
    BOOST_TEST((car("a,terrain,repeat\n1,oil,9") == car("a,hit,repeat\n1,oil,1\n1,,8")));
    BOOST_TEST((car("a,boost_start,repeat\n1,1,15") == car("a,boost,repeat\n1,20,1\n1,0,14")));
    BOOST_TEST((traced("dkr/plane", "a,terrain\n1,none") == traced("dkr/plane", "a\n1")));
    BOOST_TEST(contains(attempt("dkr/exact", "# wieght=3f800000\na\n1").err, "the nearest is 'weight'"));
    // Other models take these for a comment and a spare column.
    BOOST_TEST((traced("dkr/diddy", "# seed=4 world=mine\na,surface\n1,tar") == traced("dkr/diddy", "a\n1")));
}

BOOST_AUTO_TEST_CASE(physics_1_gives_release_1s_columns_and_has_no_later_model) {
    const std::string script = saved("a\n1\n");
    const Outcome earlier = run({"trace", "--physics", "1", script});
    BOOST_TEST((earlier.status == 0 && contains(earlier.out, ",shakes,revved\n")),
               earlier.out << earlier.err);
    const Outcome refused = run({"trace", "--physics", "1", "--vehicle", "dkr/exact", script});
    BOOST_TEST((refused.status == 2 && contains(refused.err, "--physics: the model dkr-exact needs")),
               refused.err);
}

BOOST_AUTO_TEST_CASE(a_trace_for_another_vehicle_says_what_to_pass) {
    const std::string car = reference_trace("car/oil");
    const std::string plane = reference_trace("plane/level");
    BOOST_TEST(contains(run({"trace", saved(car)}).err, "pass --vehicle dkr/exact"));
    check_refusal("dkr/plane", car, "pass --vehicle dkr/exact");
    check_refusal("pod/sebulba", car.substr(car.find("a,b,r")), "pass --vehicle dkr/exact");
    check_refusal("dkr/exact", plane, "pass --vehicle dkr/plane");
    check_refusal("dkr/diddy", plane, "pass --vehicle dkr/plane");
    // A race reads only the controls, which suit any vehicle.
    BOOST_TEST(
        open_input_script(saved(car), Tuning{}, ScriptUse::race).steps.at(0).tick.input.held(button::a));
}

BOOST_AUTO_TEST_CASE(a_bad_trace_is_refused_with_its_line_and_cause) {
    const std::string wheel = "# wheel=0,0,0,41200000\n";
    const std::string five_wheels = wheel + wheel + wheel + wheel + wheel;
    for (const auto& [header, message] : std::initializer_list<std::pair<std::string, std::string>>{
             {"# weight=7fc00000", "in.csv:1: weight must be finite, but '7fc00000' is not a number"},
             {"# start=0,ff800000,0", "start's y must be finite, but 'ff800000' is an infinity"},
             {"# stone=0,0,00000001,0", "stone[2] must be 0 or a normal number, but '00000001' is subnormal"},
             {"# slip=80000000", "slip must be a number from 10 to 1000000"},
             {"# start=4f000000,0,0", "start's x must be a number from -524288 to 524288"},
             {"# start=0,4.10E+01,0", "not '4.10e+01'; if a spreadsheet made a number of it"},
             {"# start=0,0", "but has 2 values"},
             {"# accel=0", "14 bit patterns"},
             {"# seed=1234", "seed must be a bit pattern"},
             {"# heading=65536", "heading must be a whole number from -32768 to 65535"},
             {"# heading=1\n# heading=2", "in.csv:2: heading was already given on line 1"},
             {"# wheel=0,0,0,0", "wheel.radius[0] must be a number from 1 to 100"},
             {wheel + wheel, "in.csv:1: there must be four wheel lines or none, not 2"},
             {five_wheels, "in.csv:5: there must be four"},
             {"# world=slope", "in.csv:1: this world needs triangle lines"},
             {"# world=round", "world must be flat, slope or mesh"},
             {"# triangle=0,0,0,1,1,1,2,2,2,*", "the triangle has no plane"},
             {"# triangle=0,0,0,0,0,524289,1,0,0,*", "from -524288 to 524288, not '524289'"},
             {"# triangle=0,0,0,0,0,1.5,1,0,0,*", "must be a whole number"},
             {"# triangle=0,0,0,0,0,1,1,0,0,lava", "stone or snow, not 'lava'"},
             {"# triangle=0,0,0,0,0,1,1,0,0", "but has 9 values"},
         }) {
        check_refusal("dkr/exact", header + "\na\n1", message);
    }
    for (const auto& [rows, message] : std::initializer_list<std::pair<std::string, std::string>>{
             {"hit\nnone\nshell", "in.csv:3: hit must be none, oil"},
             {"surface\nice", "surface must be road"},
             {"countdown\n101", "from 0 to 100"},
             {"surface,terrain\nroad,sand", "not both"},
             {"a,pitch\n1,0.5", "a pitch means nothing to a dkr-exact vehicle"},
             {"wall_run\n1", "a wall's angle means nothing"},
             {"wheel1\nsand", "a terrain for one wheel means nothing"},
             {"terrain\nnone", "the terrain none means nothing"},
         }) {
        check_refusal("dkr/exact", rows, message);
    }
    check_refusal("dkr/plane", "hit\nsquash", "the hit squash means nothing");
    check_refusal("dkr/plane", "boost_start\n1", "boost_start means nothing");
}

BOOST_AUTO_TEST_CASE(a_movies_first_controller_is_a_script) {
    const std::vector<int> first{0x80, 0, 8, -8, 0xc0, 0x10, 9, -128, 0xa0, 0, 127, 48, 0, 0xc0, 0, 0};
    const std::string script =
        "a,b,r,item,stick_x,stick_y\n1,0,0,0,0,0\n1,1,1,0,1,-70\n1,0,0,1,70,40\n0,0,0,0,0,0";
    std::vector<int> both;
    for (auto sample = first.begin(); sample != first.end(); sample += 4) {
        both.insert(both.end(), sample, sample + 4);
        both.insert(both.end(), {0x40, 0, -100, 100});
    }
    for (const std::string vehicle : {"dkr/plane", "pod/sebulba"}) {
        for (const std::string& movie :
             {movie_of(3, 0x11, 4, first), movie_of(1, 1, 4, first), movie_of(2, 0b0110, 8, both),
              movie_of(3, 0b0011, 4, both), movie_of(3, 1, 4, first) + "an earlier take"}) {
            const Outcome outcome = attempt(vehicle, movie, "movie");
            BOOST_TEST(outcome.out == traced(vehicle, script));
            BOOST_TEST(contains(outcome.err, "will not stay in sync without the game's tracks and lag"));
            BOOST_TEST(contains(outcome.err, "reset at tick 4"));
        }
    }
    const auto controls = [&](std::string_view text) {
        return controls_of(open_input_script(saved(text), Tuning{}, ScriptUse::race));
    };
    BOOST_TEST((controls(movie_of(3, 1, 4, first)) == controls(script)));
    const Outcome race =
        run({"race", "--karts", "1", "--time-limit", "1", "--inputs", saved(movie_of(3, 1, 4, first))});
    BOOST_TEST((race.status == 0 && contains(race.err, "will not stay in sync")), race.err);
}

BOOST_AUTO_TEST_CASE(a_damaged_movie_is_refused_with_its_cause) {
    const std::string whole = movie_of(3, 1, 2, std::vector<int>(8));
    for (const auto& [movie, message] : std::initializer_list<std::pair<std::string, std::string>>{
             {"", "is not a Mupen64 movie"},
             {"PK\3\4", "unpack it if it is an archive"},
             {whole.substr(0, 5), "it has 5 of its header's 1024 bytes"},
             {whole.substr(0, whole.size() - 1), "it has 1 of its 2 samples"},
             {movie_of(4, 1, 0, {}), "must be 1, 2 or 3, not 4"},
             {movie_of(3, 0x10, 0, {}), "no controller"},
             {movie_of(3, 1, 0, {0, 0, 0, 0}), "counts no samples"},
         }) {
        check_refusal("dkr/exact", movie, message, "in.M64");
    }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::test
