#include "import/toml_document.hpp"

#include <algorithm>

#define TOML_HEADER_ONLY 1
#define TOML_ENABLE_FORMATTERS 0
#define TOML_MAX_NESTED_VALUES 16
// toml++ asserts, and in release builds assumes, things that malformed text can make false.
#define TOML_ASSERT(condition) static_cast<void>(0)
#undef NDEBUG
#include <toml++/toml.h>

#include "codec/error.hpp"
#include "handling/tuning_fields.hpp"
#include "import/text_file.hpp"

namespace kartstep {
namespace {

constexpr int depth_max = 16;
/// toml++ recurses once for each part of a dotted key, with no limit of its own.
constexpr std::size_t dots_per_line_max = 1000;

class Converter {
public:
    Converter(std::string_view text, const std::string& file)
        : text_{text}, file_{std::make_shared<const std::string>(file)} {
        std::size_t dots = 0;
        for (std::size_t offset = 0; offset < text.size(); ++offset) {
            if ((text[offset] & 0xc0) != 0x80) {
                character_offsets_.push_back(offset);
            }
            if (text[offset] == '\n') {
                line_starts_.push_back(character_offsets_.size());
                dots = 0;
            } else if (text[offset] == '.' && ++dots > dots_per_line_max) {
                throw InputError{place_in(file, line_starts_.size()),
                                 "has more than 1000 full stops; break the line"};
            }
        }
    }

    [[nodiscard]] TomlValue convert(const toml::node& node, std::string_view key, int depth) const {
        TomlValue value{.key = std::string{key}, .file = file_, .line = node.source().begin.line};
        if (depth > depth_max) {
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
        } else if (node.is_number()) {
            value.kind = TomlValue::Kind::number;
            value.text =
                node.is_integer() ? std::to_string(node.as_integer()->get()) : digits_at(node.source().begin);
        } else {
            value.kind = TomlValue::Kind::date;
        }
        return value;
    }

private:
    /// The number as written, because toml++ keeps only the nearest `double`.
    [[nodiscard]] std::string digits_at(toml::source_position position) const {
        const std::string_view rest =
            text_.substr(character_offsets_.at(line_starts_.at(position.line - 1) + position.column - 1));
        std::string digits{rest.substr(0, rest.find_first_not_of("0123456789+-._eEinfa"))};
        std::erase(digits, '_');
        return digits;
    }

    std::string_view text_;
    std::shared_ptr<const std::string> file_;
    std::vector<std::size_t> character_offsets_;  ///< toml++ counts columns in characters, not bytes.
    std::vector<std::size_t> line_starts_{0};     ///< In characters.
};

const TomlValue& expect(const TomlValue& value, TomlValue::Kind kind, std::string_view what) {
    if (value.kind != kind) {
        value.fail(value.key + " must be " + std::string{what});
    }
    return value;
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
            entry.fail("unknown key " + excerpt(entry.key) + "; the nearest is '" +
                       nearest_name(lower_case(entry.key), known) + "'");
        }
    }
}

const std::vector<TomlValue>& TomlValue::as_table() const {
    return expect(*this, Kind::table, "a table").children;
}
const std::vector<TomlValue>& TomlValue::as_array() const {
    return expect(*this, Kind::array, "an array").children;
}
const std::string& TomlValue::as_string() const {
    return expect(*this, Kind::string, "text in quotes").text;
}
bool TomlValue::as_boolean() const {
    return expect(*this, Kind::boolean, "true or false").text == "true";
}

Decimal TomlValue::as_decimal() const {
    const std::optional<Decimal> number = parse_decimal(expect(*this, Kind::number, "a number").text);
    if (!number) {
        fail(key + " must be a finite number");
    }
    return *number;
}

Fixed TomlValue::as_fixed(Fixed min, Fixed max) const {
    return Fixed::from_raw(parse_as(expect(*this, Kind::number, "a number"), field::fixed(key, min, max)));
}

std::int64_t TomlValue::as_integer(std::int64_t min, std::int64_t max) const {
    return parse_as(expect(*this, Kind::number, "a whole number"), field::integer(key, min, max));
}

std::size_t TomlValue::as_choice(std::span<const std::string_view> names) const {
    return static_cast<std::size_t>(parse_as(*this, field::choice(key, names)));
}

TomlValue parse_toml(std::string_view text, const std::string& file) {
    text = without_byte_order_mark(text);
    const Converter converter{text, file};
    try {
        return converter.convert(toml::parse(text), {}, 0);
    } catch (const toml::parse_error& error) {
        throw InputError{place_in(file, error.source().begin.line), error.description()};
    }
}

TomlValue read_toml(const std::filesystem::path& path) {
    return parse_toml(read_text(path, toml_bytes_max), path.string());
}

}  // namespace kartstep
