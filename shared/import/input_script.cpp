#include "import/input_script.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <map>
#include <optional>
#include <utility>
#include <variant>

#include "base/paths.hpp"
#include "codec/error.hpp"
#include "codec/files.hpp"
#include "import/m64_movie.hpp"
#include "import/material_list.hpp"
#include "import/script_header.hpp"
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
    {"stick_x", "stick_y", "pointer_x", "pointer_y", "axis_x", "axis_y", "other_buttons", "terrain",
     "friction", "pitch", "bananas", "boost", "boost_start", "start_speed", "wall", "wall_run", "repeat"});
/// Inputs of the exact models alone.
constexpr std::array<std::string_view, 3> exact_columns{"surface", "hit", "countdown"};
/// Only a race has a start signal.
constexpr std::string_view lead_column = "before_start";
/// Those of `button_columns`.
constexpr std::uint16_t named_buttons = button::a | button::b | button::r | button::item | button::recover;
/// With the model's state, what `trace` prints and the reference traces expect.
constexpr std::array<std::string_view, 3> result_columns{"tick", "speed", "velocity_dec"};
/// The angle of the wall that the column `wall_run` stands for.
constexpr Fixed wall_run_degrees = 10_fx;
/// What the best start gives the exact car.
constexpr int start_boost_sixtieths = 20;

bool is_among(std::string_view name, std::span<const std::string_view> names) {
    return std::ranges::find(names, name) != names.end();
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

class ScriptReader {
public:
    ScriptReader(const CsvTable& table, const Tuning& tuning, std::span<const Material> listed, ScriptUse use)
        : table_{table},
          script_{.tuning = tuning, .materials = materials_},
          use_{use},
          any_listed_{!listed.empty()},
          is_exact_{Models::is_exact[tuning.index()]},
          flies_{std::holds_alternative<dkr::PlaneTuning>(tuning)} {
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
                continue;
            }
            if (width_ == 0) {
                read_columns();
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

    [[nodiscard]] bool is_input_column(std::string_view name) const {
        return is_among(name, wheel_columns) || is_among(name, other_columns) ||
               (is_exact_ && is_among(name, exact_columns)) ||
               (use_ == ScriptUse::race && name == lead_column) ||
               std::ranges::any_of(button_columns, [&](const auto& column) { return column.first == name; });
    }

    /// Rows above the columns' names are titles.
    void read_columns() {
        std::vector<std::string> names;
        std::ranges::transform(row_->cells, std::back_inserter(names), column_name);
        if (std::ranges::none_of(names, [&](const std::string& name) { return is_input_column(name); })) {
            return;
        }
        if (use_ == ScriptUse::bench) {
            check_script_vehicle(table_, *row_, names, script_.tuning);
            read_script_header(table_, script_);
        }
        const std::vector<FieldValue> state = Bench{script_.tuning}.fields();
        const auto is_result = [&](std::string_view name) {
            return is_among(name, result_columns) || std::ranges::any_of(state, [&](const FieldValue& value) {
                       return names_field(name, value.field);
                   });
        };
        // In an exact model's trace the pitch is a result, where an ordinary script has it as an input.
        const bool expects_pitch =
            is_exact_ && std::ranges::any_of(names, [](const std::string& name) {
                return is_among(name, exact_columns) || name == "heading" || name == "roll" || name == "x";
            });
        width_ = names.size();
        for (std::size_t i = 0; i < width_; ++i) {
            const std::string& name = names[i];
            if (is_input_column(name) && !(expects_pitch && name == "pitch")) {
                if (!columns_.emplace(name, i).second) {
                    fail("the column " + name + " appears twice");
                }
            } else if (!name.empty() && !is_result(name)) {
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

    [[nodiscard]] std::int8_t axis(std::string_view stick_column, std::string_view pointer_column,
                                   std::string_view axis_column) const {
        const std::int64_t stick = number(field::integer(stick_column, -dkr::stick_max, dkr::stick_max));
        const std::optional<Fixed> share = optional_number(field::fixed(pointer_column, -1_fx, 1_fx));
        const std::int64_t raw = number(field::integer(axis_column, -128, Input::axis_max));
        if ((stick != 0 && share) || (raw != 0 && (stick != 0 || share))) {
            fail("give " + std::string{stick != 0 ? stick_column : pointer_column} + " or " +
                 std::string{raw != 0 ? axis_column : pointer_column} + ", not both");
        }
        if (raw != 0) {
            return static_cast<std::int8_t>(raw);
        }
        return share ? axis_from_share(*share) : axis_for_stick(static_cast<int>(stick), script_.tuning);
    }

    /// Empty if the cell is.
    [[nodiscard]] std::optional<std::int64_t> choice(std::string_view column,
                                                     std::span<const std::string_view> names) const {
        if (cell(column).empty()) {
            return std::nullopt;
        }
        const Result<std::int64_t> raw = parse_field(field::choice(column, names), cell(column));
        if (!raw) {
            fail(raw.problem().message + ", not " + excerpt(cell(column)));
        }
        return *raw;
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
        const std::optional<std::uint32_t> bits = parse_bit_pattern(cell("pitch"));
        const std::optional<Exact> pattern = bits ? from_binary32_bits(*bits) : std::nullopt;
        if (bits && (!pattern || abs(*pattern) > Exact::whole(1))) {
            fail("pitch must be from -1 to 1 in steps of 2^-16, but the bit pattern " +
                 excerpt(cell("pitch")) + " is not");
        }
        const Fixed sine =
            pattern ? pattern->to_fixed() : Fixed::from_raw(number(field::fixed("pitch", -1_fx, 1_fx)));
        return Fixed::whole((sine * 65536).round()) / 65536;
    }

    /// What a track and a race would have supplied.
    [[nodiscard]] BenchTick surroundings() {
        BenchTick tick{
            .pitch = pitch(),
            .bananas = static_cast<int>(number(field::integer("bananas", 0, bananas_max))),
            .boost =
                static_cast<int>(number(field::integer("boost", 0, is_exact_ ? dkr::sixtieths_max : 75))),
            .on_oil = cell("terrain") == "oil",
            .boost_start = is_set("boost_start"),
            .start_speed = optional_number(field::fixed("start_speed", -1000_fx, 1000_fx)),
            .wall_degrees =
                is_set("wall_run") ? wall_run_degrees : optional_number(field::fixed("wall", 0_fx, 90_fx))};
        for (std::size_t wheel = 0; wheel < wheel_columns.size(); ++wheel) {
            tick.wheels[wheel] = terrain(wheel_columns[wheel]);
        }
        if (is_exact_) {
            read_exact_columns(tick);
            check_for_exact(tick);
        }
        return tick;
    }

    void read_exact_columns(BenchTick& tick) const {
        if (const std::optional<std::int64_t> ground = choice("surface", dkr::ground_names)) {
            if (!cell("terrain").empty() || !cell("wheel0").empty()) {
                fail("give surface or a terrain, not both");
            }
            tick.ground = static_cast<dkr::Ground>(*ground);
        }
        tick.hit = static_cast<dkr::Hit>(choice("hit", dkr::hit_names).value_or(0));
        tick.countdown = static_cast<int>(number(field::integer("countdown", 0, dkr::Tick::settling)));
    }

    /// An exact model finds for itself what others are told, so being told would be silently lost.
    void check_for_exact(const BenchTick& tick) const {
        const auto refuse = [&](std::string_view what, std::string_view remedy) {
            fail(std::string{what} + " means nothing to a " +
                 std::string{Models::names[script_.tuning.index()]} + " vehicle; " + std::string{remedy});
        };
        if (tick.pitch != Fixed{}) {
            refuse("a pitch", "make slopes of '# triangle=' lines");
        }
        if (tick.wall_degrees) {
            refuse("a wall's angle", "make walls of '# triangle=' lines");
        }
        if (std::ranges::any_of(tick.wheels,
                                [&](const Material* wheel) { return wheel != tick.wheels[0]; })) {
            refuse("a terrain for one wheel", "give '# triangle=' lines their own surfaces");
        }
        if (tick.wheels[0] == nullptr && !flies_) {
            refuse("the terrain none", "start it in the air with '# start='");
        }
        if (flies_ && (tick.boost_start || tick.hit == dkr::Hit::squash)) {
            refuse(tick.boost_start ? "boost_start" : "the hit squash", "only a car has it");
        }
    }

    void read_step() {
        if (row_->cells.size() > width_) {
            fail("the row has more cells than the header; is a decimal comma splitting a number?");
        }
        BenchTick tick = use_ == ScriptUse::bench ? surroundings() : BenchTick{};
        tick.input = {axis("stick_x", "pointer_x", "axis_x"), axis("stick_y", "pointer_y", "axis_y"),
                      static_cast<std::uint16_t>(number(field::integer("other_buttons", 0, 65535)))};
        if (tick.input.held(named_buttons)) {
            fail("other_buttons must be a multiple of 32: the lower bits have columns of their own");
        }
        for (const auto& [column, mask] : button_columns) {
            tick.input.set(mask, is_set(column));
        }
        const auto repeat =
            static_cast<std::size_t>(number(field::integer("repeat", 0, script_ticks_max), 1));
        if (is_set(lead_column)) {
            if (script_.lead_ticks != ticks_) {
                fail("the rows that are before_start must come first");
            }
            script_.lead_ticks += repeat;
        }
        ticks_ += repeat;
        if (ticks_ > script_ticks_max) {
            fail("the script is longer than 10,000,000 ticks");
        }
        BenchTick first = tick;
        tick.start_speed.reset();
        if (is_exact_ && first.boost_start && first.boost == 0) {
            first.boost = start_boost_sixtieths;
        }
        if (repeat > 1 && (first.start_speed || first.boost != tick.boost)) {
            script_.steps.push_back({first, 1});
            script_.steps.push_back({tick, repeat - 1});
        } else {
            script_.steps.push_back({first, repeat});
        }
    }

    const CsvTable& table_;
    std::shared_ptr<std::deque<Material>> materials_ = std::make_shared<std::deque<Material>>();
    InputScript script_;
    ScriptUse use_;
    bool any_listed_;
    bool is_exact_;
    bool flies_;
    std::map<std::string, Material> terrains_;
    std::map<std::pair<std::string, std::string>, const Material*> kept_;  ///< By terrain and friction.
    const CsvRow* row_ = nullptr;
    std::map<std::string, std::size_t, std::less<>> columns_;
    std::size_t width_ = 0;
    std::size_t ticks_ = 0;
};

}  // namespace

InputScript parse_input_script(const CsvTable& table, const Tuning& tuning, std::span<const Material> listed,
                               ScriptUse use) {
    return ScriptReader{table, tuning, listed, use}.read();
}

InputScript open_input_script(const std::filesystem::path& path, const Tuning& tuning, ScriptUse use,
                              std::span<const Material> listed) {
    const Bytes bytes = read_file(path, csv_bytes_max);
    if (is_m64_movie(bytes) || lower_case(path_text(path.extension())) == ".m64") {
        return parse_m64_movie(bytes, path_text(path), tuning);
    }
    return parse_input_script({text_in_file(bytes, path_text(path)), path_text(path)}, tuning, listed, use);
}

std::int8_t axis_for_stick(int stick, const Tuning& tuning) {
    return std::holds_alternative<dkr::Tuning>(tuning) || Models::is_exact[tuning.index()]
               ? dkr::axis_from_stick(stick)
               : axis_from_share(Fixed::ratio(stick, dkr::stick_max));
}

std::string input_script_text(std::span<const Input> inputs, std::size_t lead_ticks) {
    std::string text = std::string{input_script_file.mark} + "axis_x,axis_y,";
    for (const auto& [column, mask] : button_columns) {
        text.append(column).append(",");
    }
    text += "other_buttons\n";
    for (std::size_t tick = 0; tick < inputs.size(); ++tick) {
        const Input input = inputs[tick];
        text += fmt::format("{},{:d},{},{},", tick, tick < lead_ticks, input.x, input.y);
        for (const auto& [column, mask] : button_columns) {
            text += input.held(mask) ? "1," : "0,";
        }
        text += fmt::format("{}\n", input.buttons & ~named_buttons);
    }
    return text;
}

std::vector<Input> controls_of(const InputScript& script) {
    std::vector<Input> inputs;
    for (const auto& [tick, repeat] : script.steps) {
        inputs.insert(inputs.end(), std::min<std::size_t>(repeat, ticks_max - inputs.size()), tick.input);
    }
    return inputs;
}

}  // namespace kartstep
