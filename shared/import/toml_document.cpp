#include "import/toml_document.hpp"

#include <toml++/toml.h>

#include <algorithm>

#include "base/hints.hpp"
#include "base/paths.hpp"
#include "base/unicode.hpp"
#include "codec/error.hpp"
#include "handling/tuning_fields.hpp"
#include "import/text_file.hpp"
#include "import/toml_screen.hpp"

namespace kartstep {
namespace {

class Converter {
public:
    Converter(std::string_view text, const std::string& file)
        : file_{std::make_shared<const std::string>(file)} {
        while (!text.empty()) {
            columns_ += take_character(text).bytes.front();
            if (columns_.back() == '\n') {
                line_starts_.push_back(columns_.size());
            }
        }
    }

    [[nodiscard]] TomlValue convert(const toml::node& node, std::string_view key, int depth) const {
        TomlValue value{.key = std::string{key}, .file = file_, .line = node.source().begin.line};
        if (depth > toml_depth_max) {
            value.fail("values are nested more than 16 deep");
        }
        if (const toml::table* const table = node.as_table()) {
            for (const auto& [name, child] : *table) {
                value.children.push_back(convert(child, name.str(), depth + 1));
            }
            std::ranges::stable_sort(value.children, {}, &TomlValue::line);
        } else if (const toml::array* const array = node.as_array()) {
            value.kind = TomlValue::Kind::array;
            for (const toml::node& child : *array) {
                value.children.push_back(convert(child, key, depth + 1));
            }
        } else if (node.is_string()) {
            value.kind = TomlValue::Kind::string;
            value.text = node.as_string()->get();
        } else if (node.is_boolean()) {
            value.kind = TomlValue::Kind::boolean;
            value.text = node.as_boolean()->get() ? "true" : "false";
        } else {
            value.kind = TomlValue::Kind::number;
            value.text =
                node.is_integer() ? std::to_string(node.as_integer()->get()) : digits_at(node.source().begin);
        }
        return value;
    }

private:
    /// The number as written, because toml++ keeps only the nearest `double`.
    [[nodiscard]] std::string digits_at(toml::source_position position) const {
        const std::string_view rest =
            std::string_view{columns_}.substr(line_starts_.at(position.line - 1) + position.column - 1);
        std::string digits{rest.substr(0, rest.find_first_not_of("0123456789+-._eEinfa"))};
        std::erase(digits, '_');
        return digits;
    }

    std::shared_ptr<const std::string> file_;
    std::string columns_;  ///< A byte for each character, which is how toml++ counts columns.
    std::vector<std::size_t> line_starts_{0};
};

const TomlValue& expect(const TomlValue* value, TomlValue::Kind kind, std::string_view what) {
    if (value->kind != kind) {
        value->fail(value->key + " must be " + std::string{what});
    }
    return *value;
}

std::int64_t parse_as(const TomlValue& value, const Field& field) {
    const Result<std::int64_t> raw = parse_field(field, value.text);
    if (!raw) {
        value.fail(raw.problem().message);
    }
    return *raw;
}

}  // namespace

void TomlValue::fail(std::string_view cause) const {
    throw InputError{place_in(*file, std::max<std::size_t>(line, 1)), cause};
}

const TomlValue* TomlValue::find(std::string_view name) const {
    const auto entry = std::ranges::find(as_table(), name, &TomlValue::key);
    return entry == children.end() ? nullptr : &*entry;
}

const TomlValue& TomlValue::at(std::string_view name) const {
    const TomlValue* const entry = find(name);
    if (entry == nullptr) {
        fail(std::string{name} + " is missing" + (key.empty() ? "" : " from " + key));
    }
    return *entry;
}

void TomlValue::allow_keys(std::initializer_list<std::string_view> names) const {
    for (const TomlValue& entry : as_table()) {
        if (std::ranges::find(names, entry.key) == names.end()) {
            const std::vector<std::string> known(names.begin(), names.end());
            entry.fail("unknown key " + excerpt(entry.key) + hint_for(entry.key, known));
        }
    }
}

const std::vector<TomlValue>& TomlValue::as_table() const {
    return expect(this, Kind::table, "a table").children;
}
const std::vector<TomlValue>& TomlValue::as_array() const {
    return expect(this, Kind::array, "an array").children;
}
const std::string& TomlValue::as_string() const {
    return expect(this, Kind::string, "text in quotes").text;
}
bool TomlValue::as_boolean() const {
    return expect(this, Kind::boolean, "true or false").text == "true";
}

Decimal TomlValue::as_decimal() const {
    const std::optional<Decimal> number = parse_decimal(expect(this, Kind::number, "a number").text);
    if (!number) {
        fail(key + " must be a finite number");
    }
    return *number;
}

Fixed TomlValue::as_fixed(Fixed min, Fixed max) const {
    return Fixed::from_raw(parse_as(expect(this, Kind::number, "a number"), field::fixed(key, min, max)));
}

std::int64_t TomlValue::as_integer(std::int64_t min, std::int64_t max) const {
    return parse_as(expect(this, Kind::number, "a whole number"), field::integer(key, min, max));
}

std::size_t TomlValue::as_choice(std::span<const std::string_view> names) const {
    return static_cast<std::size_t>(parse_as(*this, field::choice(key, names)));
}

TomlValue parse_toml(std::string_view text, const std::string& file) {
    const std::string safe = screened_toml(text, file);
    try {
        return Converter{safe, file}.convert(toml::parse(safe), {}, 0);
    } catch (const toml::parse_error& error) {
        throw InputError{place_in(file, error.source().begin.line), error.description()};
    }
}

TomlValue read_toml(const std::filesystem::path& path) {
    return parse_toml(read_text(path, toml_bytes_max), path_text(path));
}

}  // namespace kartstep
