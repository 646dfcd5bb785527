#include "import/input_script.hpp"

#include <algorithm>
#include <charconv>
#include <map>
#include <sstream>

#include "codec/error.hpp"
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
constexpr std::array<std::string_view, 7> other_columns{"stick_x", "stick_y", "terrain", "pitch",
                                                        "bananas", "boost",   "repeat"};
/// What `trace` prints and the reference traces expect.
constexpr std::array<std::string_view, 8> result_columns{"tick",  "speed", "velocity",    "throttle",
                                                         "brake", "drift", "boost_timer", "velocity_dec"};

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

const std::vector<Material>& terrains() {
    static const std::vector<Material> materials = [] {
        std::vector<Material> list;
        for (std::size_t surface = 0; surface < surface_names.size(); ++surface) {
            list.push_back(default_material(static_cast<Surface>(surface)));
        }
        Material& zipper = list.emplace_back(default_material(Surface::road));
        zipper.name = "zipper";
        zipper.zipper = true;
        return list;
    }();
    return materials;
}

bool is_bit_pattern(std::string_view text) {
    return text.size() == 8 && text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

std::optional<Exact> parse_bit_pattern(std::string_view text) {
    std::uint32_t bits = 0;
    std::from_chars(text.data(), text.data() + text.size(), bits, 16);
    return is_bit_pattern(text) ? from_binary32_bits(bits) : std::nullopt;
}

std::vector<std::string> words_of(const std::string& text, char separator) {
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
    ScriptReader(const CsvTable& table, const Tuning& tuning) : table_{table}, script_{.tuning = tuning} {}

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
        for (const std::string& word : words_of(line, ' ')) {
            const std::size_t equals = word.find('=');
            const std::vector<std::string> values = words_of(word.substr(equals + 1), ',');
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
            } else if (!name.empty() && !is_among(name, result_columns)) {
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

    [[nodiscard]] std::int8_t axis(std::string_view column) const {
        const std::int64_t stick = number(field::integer(column, -dkr::stick_max, dkr::stick_max));
        return dkr::axis_from_stick(static_cast<int>(stick));
    }

    [[nodiscard]] const Material* terrain(std::string_view column, const Material* missing) const {
        const std::string name = cell(column);
        if (name.empty() || name == "none") {
            return name.empty() ? missing : nullptr;
        }
        const auto material = std::ranges::find(terrains(), name, &Material::name);
        if (material == terrains().end()) {
            std::string known;
            for (const Material& each : terrains()) {
                known += each.name + ", ";
            }
            fail(std::string{column} + " must be " + known + "or none, not " + excerpt(name));
        }
        return &*material;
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
        BenchTick tick{.input = {axis("stick_x"), axis("stick_y")},
                       .pitch = pitch(),
                       .bananas = static_cast<int>(number(field::integer("bananas", 0, bananas_max))),
                       .boost = static_cast<int>(number(field::integer("boost", 0, 75)))};
        for (const auto& [column, mask] : button_columns) {
            tick.input.set(mask, is_set(column));
        }
        const Material* const ground = terrain("terrain", &terrains().front());
        for (std::size_t wheel = 0; wheel < wheel_columns.size(); ++wheel) {
            tick.wheels[wheel] = terrain(wheel_columns[wheel], ground);
        }
        const auto repeat =
            static_cast<std::size_t>(number(field::integer("repeat", 0, script_ticks_max), 1));
        ticks_ += repeat;
        if (ticks_ > script_ticks_max) {
            fail("the script is longer than 10,000,000 ticks");
        }
        script_.steps.push_back({tick, repeat});
    }

    const CsvTable& table_;
    InputScript script_;
    const CsvRow* row_ = nullptr;
    std::map<std::string, std::size_t, std::less<>> columns_;
    std::size_t width_ = 0;
    std::size_t ticks_ = 0;
};

}  // namespace

InputScript parse_input_script(const CsvTable& table, const Tuning& tuning) {
    return ScriptReader{table, tuning}.read();
}

std::vector<Input> controls_of(const InputScript& script) {
    std::vector<Input> inputs;
    for (const auto& [tick, repeat] : script.steps) {
        inputs.insert(inputs.end(), std::min<std::size_t>(repeat, ticks_max - inputs.size()), tick.input);
    }
    return inputs;
}

}  // namespace kartstep
