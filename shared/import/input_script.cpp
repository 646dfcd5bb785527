#include "import/input_script.hpp"

#include <algorithm>
#include <charconv>
#include <map>
#include <sstream>

#include "codec/error.hpp"
#include "import/material_list.hpp"
#include "import/text_file.hpp"
#include "race/setup.hpp"

namespace kartstep {
namespace {

constexpr std::array<std::pair<std::string_view, std::uint16_t>, 5> button_columns{
    {{"a", button::a},
     {"b", button::b},
     {"r", button::r},
     {"item", button::item},
     {"recover", button::recover}}};
constexpr std::array<std::string_view, 4> wheel_columns{"wheel0", "wheel1", "wheel2", "wheel3"};
constexpr auto other_columns = std::to_array<std::string_view>(
    {"stick_x", "stick_y", "pointer_x", "pointer_y", "terrain", "friction", "pitch", "bananas", "boost",
     "boost_start", "start_speed", "wall", "wall_run", "repeat"});
/// With the model's state, what `trace` prints and the reference traces expect.
constexpr std::array<std::string_view, 3> result_columns{"tick", "speed", "velocity_dec"};
/// The angle of the wall that the column `wall_run` stands for.
constexpr Fixed wall_run_degrees = 10_fx;

bool is_among(std::string_view name, std::span<const std::string_view> names) {
    return std::ranges::find(names, name) != names.end();
}

bool is_input_column(std::string_view name) {
    return is_among(name, wheel_columns) || is_among(name, other_columns) ||
           std::ranges::any_of(button_columns, [&](const auto& column) { return column.first == name; });
}

/// `Stick X` and `stick-x` are `stick_x`.
std::string column_name(std::string_view cell) {
    std::string name = lower_case(cell);
    std::ranges::replace_if(name, [](char letter) { return letter == ' ' || letter == '-'; }, '_');
    return name;
}

std::vector<Material> builtin_terrains() {
    std::vector<Material> list;
    const auto add = [&](std::string_view name, Surface surface) -> Material& {
        list.push_back(default_material(surface));
        list.back().name = name;
        return list.back();
    };
    for (std::size_t surface = 0; surface < surface_names.size(); ++surface) {
        add(surface_names[surface], static_cast<Surface>(surface));
    }
    add("track", Surface::road);
    add("gravel", Surface::sand);
    add("oil", Surface::road);
    add("zipper", Surface::road).zipper = true;
    add("fast", Surface::road).speed_factor = 1.5_fx;
    add("slow", Surface::road).speed_factor = 0.75_fx;
    add("very_slow", Surface::road).speed_factor = 0.1_fx;
    return list;
}

/// `textures/Sand.rgb` and `very slow` are `sand` and `very_slow`.
std::string terrain_name(std::string_view text) {
    return column_name(texture_key(text));
}

bool is_bit_pattern(std::string_view text) {
    return text.size() == 8 && text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

std::optional<Exact> parse_bit_pattern(std::string_view text) {
    std::uint32_t bits = 0;
    std::from_chars(text.data(), text.data() + text.size(), bits, 16);
    return is_bit_pattern(text) ? from_binary32_bits(bits) : std::nullopt;
}

std::vector<std::string> split_at(const std::string& text, char separator) {
    std::vector<std::string> words;
    std::istringstream stream{text};
    for (std::string word; std::getline(stream, word, separator);) {
        if (!word.empty()) {
            words.push_back(word);
        }
    }
    return words;
}

class ScriptReader {
public:
    ScriptReader(const CsvTable& table, const Tuning& tuning, std::span<const Material> listed)
        : table_{table}, script_{.tuning = tuning, .materials = materials_}, any_listed_{!listed.empty()} {
        for (const Material& material : builtin_terrains()) {
            terrains_[material.name] = material;
        }
        for (const Material& material : listed) {
            const auto entry = terrains_.emplace(terrain_name(material.name), material).first;
            entry->second.friction = material.friction;
            entry->second.zipper = material.zipper;
        }
    }

    InputScript read() && {
        for (const CsvRow& row : table_.rows()) {
            row_ = &row;
            if (row.comment) {
                read_settings();
            } else if (columns_.empty()) {
                read_header();
            } else {
                read_step();
            }
        }
        if (columns_.empty()) {
            throw InputError{table_.file(),
                             "has no header row that names an input, such as a, b, r or stick_x"};
        }
        return std::move(script_);
    }

private:
    [[noreturn]] void fail(std::string_view cause) const { table_.fail(*row_, cause); }

    void read_settings() {
        std::string line;
        for (const std::string& cell : row_->cells) {
            line += lower_case(cell) + ',';
        }
        for (const std::string_view padded : {" =", "= "}) {
            for (std::size_t at = 0; (at = line.find(padded)) != std::string::npos;) {
                line.replace(at, padded.size(), "=");
            }
        }
        for (const std::string& word : split_at(line, ' ')) {
            const std::size_t equals = word.find('=');
            const std::vector<std::string> values = split_at(word.substr(equals + 1), ',');
            if (word.starts_with("cheats=")) {
                read_cheats(values);
            } else if (word.starts_with("accel=")) {
                read_table(values);
            }
        }
    }

    void read_cheats(const std::vector<std::string>& names) {
        for (const std::string& name : names) {
            if (name == "vitaminb") {
                script_.cheats.vitamin_b = true;
            } else if (name == "bogusbananas") {
                script_.cheats.bogus_bananas = true;
            } else if (name != "none") {
                fail("cheats must be none, vitaminb or bogusbananas, not " + excerpt(name));
            }
        }
    }

    void read_table(const std::vector<std::string>& entries) {
        auto* const car = std::get_if<dkr::Tuning>(&script_.tuning);
        if (car == nullptr) {
            return;
        }
        if (entries.size() == 1 && entries[0] == "diddy") {
            car->accel = dkr::Tuning{}.accel;
            return;
        }
        if (entries.size() != car->accel.size()) {
            fail("accel must be diddy, or 14 bit patterns joined by commas");
        }
        for (std::size_t i = 0; i < entries.size(); ++i) {
            const std::optional<Exact> entry = parse_bit_pattern(entries[i]);
            const std::string text = entry ? to_string(*entry, Precision::binary32) : entries[i];
            if (const auto problem = set_tuning(script_.tuning, "accel[" + std::to_string(i) + ']', text)) {
                fail(problem->message + ", not " + excerpt(entries[i]));
            }
        }
    }

    [[nodiscard]] bool is_result_column(std::string_view name) const {
        return is_among(name, result_columns) ||
               std::ranges::any_of(Bench{script_.tuning}.fields(),
                                   [&](const FieldValue& value) { return value.field.name == name; });
    }

    /// Rows above the header are titles.
    void read_header() {
        if (std::ranges::none_of(row_->cells, is_input_column, column_name)) {
            return;
        }
        width_ = row_->cells.size();
        for (std::size_t i = 0; i < width_; ++i) {
            const std::string name = column_name(row_->cells[i]);
            if (is_input_column(name)) {
                if (!columns_.emplace(name, i).second) {
                    fail("the column " + name + " appears twice");
                }
            } else if (!name.empty() && !is_result_column(name)) {
                script_.warnings.push_back(place_in(table_.file(), row_->line) + ": ignoring the column " +
                                           excerpt(row_->cells[i]));
            }
        }
    }

    /// In lower case; empty if the column or the cell is missing.
    [[nodiscard]] std::string cell(std::string_view column) const {
        const auto found = columns_.find(column);
        return found == columns_.end() ? std::string{} : lower_case(row_->cell(found->second));
    }

    [[nodiscard]] std::int64_t number(const Field& field, std::int64_t missing = 0) const {
        if (cell(field.name).empty()) {
            return missing;
        }
        const std::string text = cell(field.name);
        if (field.name == "repeat" && text.size() > 4 && text.find_first_of(".,") == text.size() - 4) {
            fail("repeat " + excerpt(text) + " is ambiguous; write it without a thousands mark or decimals");
        }
        const Decimal value = table_.number(*row_, columns_.find(field.name)->second, field.name);
        const Result<std::int64_t> raw = parse_field(field, to_string(value));
        if (!raw) {
            fail(raw.problem().message + ", not " + excerpt(cell(field.name)));
        }
        return *raw;
    }

    [[nodiscard]] bool is_set(std::string_view column) const {
        const std::string text = cell(column);
        return text == "true" || (text != "false" && number(field::integer(column, 0, 1)) == 1);
    }

    [[nodiscard]] std::optional<Fixed> optional_number(const Field& field) const {
        return cell(field.name).empty() ? std::nullopt : std::optional{Fixed::from_raw(number(field))};
    }

    [[nodiscard]] std::int8_t axis(std::string_view stick_column, std::string_view pointer_column) const {
        const std::int64_t stick = number(field::integer(stick_column, -dkr::stick_max, dkr::stick_max));
        if (const std::optional<Fixed> share = optional_number(field::fixed(pointer_column, -1_fx, 1_fx))) {
            if (stick != 0) {
                fail("give " + std::string{stick_column} + " or " + std::string{pointer_column} +
                     ", not both");
            }
            return axis_from_share(*share);
        }
        return std::holds_alternative<dkr::Tuning>(script_.tuning)
                   ? dkr::axis_from_stick(static_cast<int>(stick))
                   : axis_from_share(Fixed::ratio(stick, dkr::stick_max));
    }

    /// The terrain under a wheel, with the row's friction if it has one.
    [[nodiscard]] const Material* terrain(std::string_view wheel_column) {
        const std::string_view column = cell(wheel_column).empty() ? "terrain" : wheel_column;
        const std::string name = cell(column).empty() ? "road" : terrain_name(cell(column));
        if (name == "none") {
            return nullptr;
        }
        const Material*& kept = kept_[{name, cell("friction")}];
        if (kept != nullptr) {
            return kept;
        }
        const auto known = terrains_.find(name);
        if (known == terrains_.end() && !any_listed_) {
            std::string names;
            for (const Material& each : builtin_terrains()) {
                names += each.name + ", ";
            }
            fail(std::string{column} + " must be " + names + "or none, not " + excerpt(cell(column)));
        }
        Material& material = materials_->emplace_back(known == terrains_.end() ? Material{} : known->second);
        if (!cell("friction").empty()) {
            material.friction =
                PackedDecimal::from_raw(number(field::decimal("friction", {}, {1, 7}))).value();
        }
        return kept = &material;
    }

    [[nodiscard]] Fixed pitch() const {
        const std::optional<Exact> pattern = parse_bit_pattern(cell("pitch"));
        if (is_bit_pattern(cell("pitch")) && (!pattern || abs(*pattern) > Exact::whole(1))) {
            fail("pitch must be from -1 to 1 in steps of 2^-16, but the bit pattern " +
                 excerpt(cell("pitch")) + " is not");
        }
        const Fixed sine =
            pattern ? pattern->to_fixed() : Fixed::from_raw(number(field::fixed("pitch", -1_fx, 1_fx)));
        return Fixed::whole((sine * 65536).round()) / 65536;
    }

    void read_step() {
        if (row_->cells.size() > width_) {
            fail("the row has more cells than the header; is a decimal comma splitting a number?");
        }
        BenchTick tick{.input = {axis("stick_x", "pointer_x"), axis("stick_y", "pointer_y")},
                       .pitch = pitch(),
                       .bananas = static_cast<int>(number(field::integer("bananas", 0, bananas_max))),
                       .boost = static_cast<int>(number(field::integer("boost", 0, 75))),
                       .on_oil = cell("terrain") == "oil",
                       .boost_start = is_set("boost_start"),
                       .start_speed = optional_number(field::fixed("start_speed", -1000_fx, 1000_fx)),
                       .wall_degrees = is_set("wall_run")
                                           ? wall_run_degrees
                                           : optional_number(field::fixed("wall", 0_fx, 90_fx))};
        for (const auto& [column, mask] : button_columns) {
            tick.input.set(mask, is_set(column));
        }
        for (std::size_t wheel = 0; wheel < wheel_columns.size(); ++wheel) {
            tick.wheels[wheel] = terrain(wheel_columns[wheel]);
        }
        const auto repeat =
            static_cast<std::size_t>(number(field::integer("repeat", 0, script_ticks_max), 1));
        ticks_ += repeat;
        if (ticks_ > script_ticks_max) {
            fail("the script is longer than 10,000,000 ticks");
        }
        if (tick.start_speed && repeat > 1) {
            script_.steps.push_back({tick, 1});
            tick.start_speed.reset();
            script_.steps.push_back({tick, repeat - 1});
        } else {
            script_.steps.push_back({tick, repeat});
        }
    }

    const CsvTable& table_;
    std::shared_ptr<std::deque<Material>> materials_ = std::make_shared<std::deque<Material>>();
    InputScript script_;
    bool any_listed_;
    std::map<std::string, Material> terrains_;
    std::map<std::pair<std::string, std::string>, const Material*> kept_;  ///< By terrain and friction.
    const CsvRow* row_ = nullptr;
    std::map<std::string, std::size_t, std::less<>> columns_;
    std::size_t width_ = 0;
    std::size_t ticks_ = 0;
};

}  // namespace

InputScript parse_input_script(const CsvTable& table, const Tuning& tuning,
                               std::span<const Material> listed) {
    return ScriptReader{table, tuning, listed}.read();
}

std::vector<Input> controls_of(const InputScript& script) {
    std::vector<Input> inputs;
    for (const auto& [tick, repeat] : script.steps) {
        inputs.insert(inputs.end(), std::min<std::size_t>(repeat, ticks_max - inputs.size()), tick.input);
    }
    return inputs;
}

}  // namespace kartstep
