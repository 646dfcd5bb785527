#include "import/script_header.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <map>
#include <utility>
#include <variant>
#include <vector>

#include "base/hints.hpp"
#include "codec/error.hpp"
#include "import/text_file.hpp"

namespace kartstep {
namespace {

constexpr std::array<std::string_view, 3> world_kinds{"flat", "slope", "mesh"};
constexpr std::array<std::string_view, 4> wheel_keys{"wheel.x", "wheel.y", "wheel.z", "wheel.radius"};
constexpr std::size_t wheel_lines = dkr::ChassisTuning{}.wheels.size();
constexpr std::size_t triangle_values = 10;

struct HeaderSetting {
    std::string key;
    std::vector<std::string> values;
};

/// A comment's cells as one line in lower case, with a comma for every delimiter, and spaces only between
/// words.
std::string joined_comment(const CsvRow& row) {
    std::string line;
    for (const std::string& cell : row.cells) {
        for (const char saved : lower_case(cell) + ',') {
            const char letter = saved == ';' || saved == '\t' ? ',' : saved;
            if ((letter == ',' || letter == '=') && line.ends_with(' ')) {
                line.pop_back();
            }
            if (letter != ' ' || !(line.ends_with(' ') || line.ends_with(',') || line.ends_with('='))) {
                line += letter;
            }
        }
    }
    return line;
}

/// Each `key=value,value` in a comment. Other words are prose.
std::vector<HeaderSetting> settings_in(const CsvRow& row) {
    std::vector<HeaderSetting> settings;
    const std::string line = row.comment ? joined_comment(row) : std::string{};
    bool in_list = false;
    for (std::size_t start = 0; start < line.size();) {
        const std::size_t end = line.find_first_of(", =", start);
        std::string word = line.substr(start, end - start);
        if (line[end] == '=') {
            settings.push_back({std::move(word), {}});
        } else if (in_list && !word.empty()) {
            settings.back().values.push_back(std::move(word));
        }
        in_list = line[end] == '=' || (in_list && line[end] == ',');
        start = end + 1;
    }
    return settings;
}

class ScriptHeaderReader {
public:
    ScriptHeaderReader(const CsvTable& table, InputScript& script) : table_{table}, script_{script} {}

    void read() {
        for (const CsvRow& row : table_.rows()) {
            row_ = &row;
            for (HeaderSetting& setting : settings_in(row)) {
                setting_ = std::move(setting);
                if (setting_.key == "cheats") {
                    read_cheats();
                } else if (Models::is_exact[script_.tuning.index()]) {
                    read_exact_setting();
                } else if (setting_.key == "accel") {
                    read_speed_table();
                }
            }
        }
        if (wheels_ != 0 && wheels_ != wheel_lines) {
            table_.fail(*first_rows_.at("wheel"),
                        fmt::format("there must be four wheel lines or none, not {}", wheels_));
        }
        if (needs_triangles_ && script_.world.triangles.empty()) {
            table_.fail(*first_rows_.at("world"),
                        "this world needs triangle lines; only a car's world=flat does without them");
        }
    }

private:
    [[noreturn]] void fail(std::string_view cause) const { table_.fail(*row_, cause); }

    void expect_values(std::size_t count, std::string_view what) const {
        if (setting_.values.size() != count) {
            fail(fmt::format("{} must be {}, but has {} value{}", setting_.key, what, setting_.values.size(),
                             setting_.values.size() == 1 ? "" : "s"));
        }
    }

    [[nodiscard]] std::int64_t written(const Field& field, std::size_t index = 0) const {
        const Result<std::int64_t> raw = parse_field(field, setting_.values[index]);
        if (!raw) {
            fail(raw.problem().message + ", not " + excerpt(setting_.values[index]));
        }
        return *raw;
    }

    [[nodiscard]] std::uint32_t bits(std::string_view name, std::size_t index = 0) const {
        const std::string& text = setting_.values[index];
        // A spreadsheet makes 0 of 00000000, and of no other pattern.
        const std::optional<std::uint32_t> pattern = text == "0" ? 0U : parse_bit_pattern(text);
        if (!pattern) {
            fail(fmt::format(
                "{} must be a bit pattern of 8 hex digits, not {}{}", name, excerpt(text),
                parse_decimal(text) ? "; if a spreadsheet made a number of it, import it as text" : ""));
        }
        return *pattern;
    }

    /// The sign of a zero is dropped, since it never reaches another value.
    [[nodiscard]] Float32 binary32(const Field& field, std::size_t index = 0) const {
        constexpr std::uint32_t exponent_mask = 0x7f80'0000;
        constexpr std::uint32_t fraction_mask = 0x007f'ffff;
        const std::uint32_t pattern = bits(field_key(field), index);
        const Float32 value = float32_from_bits(pattern);
        const bool has_fraction = (pattern & fraction_mask) != 0;
        const std::string quoted = excerpt(setting_.values[index]);
        if ((pattern & exponent_mask) == exponent_mask) {
            fail(fmt::format("{} must be finite, but {} is {}", field_key(field), quoted,
                             has_fraction ? "not a number" : "an infinity"));
        }
        if ((pattern & exponent_mask) == 0 && has_fraction) {
            fail(fmt::format("{} must be 0 or a normal number, but {} is subnormal", field_key(field),
                             quoted));
        }
        if (const std::optional<Problem> problem = check_field(field, value.raw())) {
            fail(fmt::format("{}, but the bit pattern {} is not", problem->message, quoted));
        }
        return value;
    }

    [[nodiscard]] Float32 coordinate(std::string_view name, std::size_t index = 0) const {
        return binary32(field::float32(name, -f32(dkr::Terrain::extent), f32(dkr::Terrain::extent)), index);
    }

    /// Gives the fields that `key` names the setting's values, from the one at `index` on.
    void set_fields(std::string_view key, std::size_t index = 0) {
        std::vector<std::int64_t> raws;
        for (const FieldValue& value : tuning_fields(script_.tuning, physics_version_latest)) {
            raws.push_back(names_field(key, value.field) ? binary32(value.field, index++).raw() : value.raw);
        }
        script_.tuning = value_or_throw(tuning_from_raw(script_.tuning.index(), raws, physics_version_latest),
                                        place_in(table_.file(), row_->line));
    }

    void read_cheats() {
        for (const std::string& name : setting_.values) {
            if (name == "vitaminb") {
                script_.cheats.vitamin_b = true;
            } else if (name == "bogusbananas") {
                script_.cheats.bogus_bananas = true;
            } else if (name != "none") {
                fail("cheats must be none, vitaminb or bogusbananas, not " + excerpt(name));
            }
        }
    }

    /// Whether `accel` names Diddy's table. Otherwise it has a value for each entry.
    [[nodiscard]] bool is_diddys_table() const {
        if (setting_.values.size() == 1 && setting_.values[0] == "diddy") {
            return true;
        }
        expect_values(dkr::ChassisTuning{}.accel.size(), "diddy, or 14 bit patterns joined by commas");
        return false;
    }

    /// The table of the model `dkr`. Other models' `accel` is something else.
    void read_speed_table() {
        auto* const car = std::get_if<dkr::Tuning>(&script_.tuning);
        if (car == nullptr) {
            return;
        }
        if (is_diddys_table()) {
            car->accel = dkr::Tuning{}.accel;
            return;
        }
        for (std::size_t i = 0; i < setting_.values.size(); ++i) {
            const std::optional<std::uint32_t> pattern = parse_bit_pattern(setting_.values[i]);
            const std::optional<Exact> entry = pattern ? from_binary32_bits(*pattern) : std::nullopt;
            const std::string text = entry ? to_string(*entry, Precision::binary32) : setting_.values[i];
            if (const auto problem = set_tuning(script_.tuning, fmt::format("accel[{}]", i), text)) {
                fail(problem->message + ", not " + excerpt(setting_.values[i]));
            }
        }
    }

    void read_exact_setting() {
        static const std::vector<std::string> keys{"world", "cheats",  "accel",   "weight", "handling",
                                                   "slip",  "stone",   "wheel",   "start",  "heading",
                                                   "seed",  "ceiling", "triangle"};
        const std::string& key = setting_.key;
        if (std::ranges::find(keys, key) == keys.end()) {
            script_.warnings.push_back(place_in(table_.file(), row_->line) + ": ignoring the key " +
                                       excerpt(key) + hint_for(key, keys));
            return;
        }
        const auto [first, is_first] = first_rows_.emplace(key, row_);
        if (key == "triangle") {
            read_triangle();
        } else if (key == "wheel") {
            read_wheel();
        } else if (!is_first) {
            fail(fmt::format("{} was already given on line {}", key, first->second->line));
        } else if (key == "accel") {
            read_exact_table();
        } else if (key == "stone") {
            expect_values(dkr::CarTuning{}.stone.size(), "4 bit patterns joined by commas");
            set_fields(key);
        } else if (key == "start") {
            expect_values(3, "the bit patterns of x, y and z");
            script_.world.start = {coordinate("start's x", 0), coordinate("start's y", 1),
                                   coordinate("start's z", 2)};
        } else {
            expect_values(1, "one value");
            read_single_value();
        }
    }

    void read_single_value() {
        const std::string& key = setting_.key;
        if (key == "world") {
            needs_triangles_ = written(field::choice("world", world_kinds)) != 0 ||
                               std::holds_alternative<dkr::PlaneTuning>(script_.tuning);
        } else if (key == "heading") {
            script_.world.heading =
                static_cast<int>(written(field::integer("heading", -dkr::half_turn, 2 * dkr::half_turn - 1)));
        } else if (key == "seed") {
            script_.world.seed = bits(key);
        } else if (key == "ceiling") {
            script_.world.ceiling = coordinate(key);
        } else {
            set_fields(key);
        }
    }

    void read_exact_table() {
        if (!is_diddys_table()) {
            set_fields("accel");
        } else if (auto* const car = std::get_if<dkr::CarTuning>(&script_.tuning)) {
            car->accel = dkr::ChassisTuning{}.accel;
        } else {
            std::get<dkr::PlaneTuning>(script_.tuning).accel = dkr::ChassisTuning{}.accel;
        }
    }

    void read_wheel() {
        if (wheels_ == wheel_lines) {
            fail("there must be four wheel lines or none, and this is the fifth");
        }
        expect_values(wheel_keys.size(), "the bit patterns of x, y, z and the radius");
        for (std::size_t i = 0; i < wheel_keys.size(); ++i) {
            set_fields(fmt::format("{}[{}]", wheel_keys[i], wheels_), i);
        }
        ++wheels_;
    }

    void read_triangle() {
        if (script_.world.triangles.size() == script_triangles_max) {
            fail("the world has more than the limit of 250,000 triangles");
        }
        expect_values(triangle_values, "x, y and z of three corners, and a surface");
        const auto whole = [&](std::size_t index) {
            return static_cast<std::int32_t>(written(
                field::integer("a corner's coordinate", -dkr::Terrain::extent, dkr::Terrain::extent), index));
        };
        BenchWorld::Triangle triangle;
        for (std::size_t i = 0; i < triangle.corners.size(); ++i) {
            triangle.corners[i] = {whole(3 * i), whole(3 * i + 1), whole(3 * i + 2)};
        }
        if (setting_.values.back() != "*") {
            triangle.ground = static_cast<dkr::Ground>(
                written(field::choice("a triangle's surface, unless it is *,", dkr::ground_names),
                        triangle_values - 1));
        }
        if (!dkr::Terrain::has_plane(triangle.corners)) {
            fail("the triangle has no plane: its corners are in line, exactly or in binary32");
        }
        script_.world.triangles.push_back(triangle);
    }

    const CsvTable& table_;
    InputScript& script_;
    const CsvRow* row_ = nullptr;
    HeaderSetting setting_;
    std::map<std::string, const CsvRow*> first_rows_;  ///< By key.
    std::size_t wheels_ = 0;
    bool needs_triangles_ = false;
};

/// What a script has that only a trace of the whole car or of the plane would.
struct TraceMarks {
    std::string car;
    std::string plane;
    bool beyond_doubt = false;  ///< No comment or spare column of an ordinary script would look so.
};

TraceMarks marks_in(const CsvTable& table, std::span<const std::string> columns) {
    const auto has = [&](std::string_view name) { return std::ranges::find(columns, name) != columns.end(); };
    TraceMarks marks{.car = has("countdown") ? "the column countdown" : "",
                     .plane = has("elevator") ? "the column elevator" : "",
                     .beyond_doubt = has("hit") && (has("elevator") || (has("surface") && has("countdown")))};
    for (const CsvRow& row : table.rows()) {
        for (const auto& [key, values] : settings_in(row)) {
            if (key == "slip" || key == "stone" || key == "seed") {
                marks.car = "the key " + key;
            } else if (key == "ceiling") {
                marks.plane = "the key " + key;
            }
            marks.beyond_doubt = marks.beyond_doubt ||
                                 (key == "triangle" && values.size() == triangle_values) ||
                                 (key == "wheel" && values.size() == wheel_keys.size());
        }
    }
    return marks;
}

}  // namespace

std::optional<std::uint32_t> parse_bit_pattern(std::string_view text) {
    if (text.size() != 8 || text.find_first_not_of("0123456789abcdef") != std::string_view::npos) {
        return std::nullopt;
    }
    std::uint32_t bits = 0;
    std::from_chars(text.data(), text.data() + text.size(), bits, 16);
    return bits;
}

void check_script_vehicle(const CsvTable& table, const CsvRow& names, std::span<const std::string> columns,
                          const Tuning& tuning) {
    const TraceMarks marks = marks_in(table, columns);
    const bool is_exact = Models::is_exact[tuning.index()];
    if (!is_exact && !marks.beyond_doubt) {
        return;
    }
    if (!marks.car.empty() && !marks.plane.empty()) {
        table.fail(names, fmt::format("{} is a car's, but {} is a plane's", marks.car, marks.plane));
    }
    if (!marks.car.empty() && !std::holds_alternative<dkr::CarTuning>(tuning)) {
        table.fail(names, marks.car + " makes this a trace of DKR's whole car; pass `vehicles` dkr/exact");
    }
    if (!marks.plane.empty() && !std::holds_alternative<dkr::PlaneTuning>(tuning)) {
        table.fail(names, marks.plane + " makes this a trace of DKR's plane; pass `vehicles` dkr/plane");
    }
    if (!is_exact) {
        table.fail(names,
                   "this is a trace of DKR's whole car or plane; pass `vehicles` dkr/exact or dkr/plane");
    }
}

void read_script_header(const CsvTable& table, InputScript& script) {
    ScriptHeaderReader{table, script}.read();
}

}  // namespace kartstep
