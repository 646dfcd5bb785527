#include "import/stk/files.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <sstream>

#include "base/paths.hpp"
#include "codec/error.hpp"
#include "import/text_file.hpp"

namespace kartstep::stk {
namespace {

std::string place_at(const Element::Document& document, std::ptrdiff_t offset) {
    const auto end = document.text.begin() + std::clamp<std::ptrdiff_t>(offset, 0, std::ssize(document.text));
    return place_in(path_text(document.path),
                    static_cast<std::size_t>(std::count(document.text.begin(), end, '\n')) + 1);
}

}  // namespace

void Element::fail(std::string_view cause) const {
    throw InputError{place_at(*document_, node_.offset_debug()), cause};
}

std::vector<Element> Element::children(std::string_view name) const {
    std::vector<Element> elements;
    for (const pugi::xml_node child : node_.children()) {
        if (child.type() == pugi::node_element && (name.empty() || name == child.name())) {
            elements.emplace_back(*document_, child);
        }
    }
    return elements;
}

bool Element::flag(const char* attribute, bool missing) const {
    const std::string value = lower_case(text(attribute));
    return value.empty() ? missing : value == "1" || value[0] == 't' || value[0] == 'y';
}

std::vector<double> Element::numbers(const char* attribute, std::size_t count) const {
    std::vector<double> values;
    std::istringstream words{text(attribute)};
    for (std::string word; words >> word;) {
        const char* const end = word.data() + word.size();
        const auto [stop, error] =
            std::from_chars(word.data() + (word[0] == '+' ? 1 : 0), end, values.emplace_back());
        if (error != std::errc{} || stop != end || !std::isfinite(values.back())) {
            fail(std::string{attribute} + " holds " + excerpt(word) + ", which is not a finite number");
        }
    }
    if (!values.empty() && values.size() != count) {
        fail(std::string{attribute} + (count == 1 ? " must be one number" : " must be three numbers"));
    }
    return values;
}

double Element::number(const char* attribute, double missing) const {
    const std::vector<double> values = numbers(attribute, 1);
    return values.empty() ? missing : values[0];
}

Position Element::vector(const char* attribute, Position missing) const {
    const std::vector<double> values = numbers(attribute, 3);
    return values.empty() ? missing : Position{values[0], values[1], values[2]};
}

std::size_t Element::index(std::string_view digits, std::size_t count) const {
    std::size_t value = count;
    const char* const stop = std::from_chars(digits.data(), digits.data() + digits.size(), value).ptr;
    if (stop != std::to_address(digits.end()) || value >= count) {
        fail(excerpt(digits) + " must be a whole number below " + std::to_string(count));
    }
    return value;
}

std::optional<Bytes> Files::read(const Path& path) {
    std::optional<Bytes> bytes = source_(path);
    bytes_read_ += bytes ? bytes->size() : 0;
    if (bytes_read_ > folder_bytes_max) {
        throw InputError{path_text(path), "takes the track's files past the limit of 256 MiB"};
    }
    return bytes;
}

std::optional<Element> Files::find_xml(const Path& path) {
    const auto [entry, added] = documents_.try_emplace(path.lexically_normal());
    std::unique_ptr<Element::Document>& document = entry->second;
    if (std::optional<Bytes> text = added ? read(entry->first) : std::nullopt) {
        if (text->size() > xml_bytes_max) {
            throw InputError{path_text(path), "is larger than the limit of 16 MiB"};
        }
        document = std::make_unique<Element::Document>();
        document->path = entry->first;
        document->text = *std::move(text);
        const pugi::xml_parse_result result =
            document->tree.load_buffer(document->text.data(), document->text.size());
        if (!result) {
            throw InputError{place_at(*document, result.offset),
                             std::string{"bad XML: "} + result.description()};
        }
    }
    return document ? std::optional{Element{*document, document->tree.document_element()}} : std::nullopt;
}

Element Files::xml(const Path& path) {
    const std::optional<Element> root = find_xml(path);
    if (!root) {
        throw InputError{path_text(path), "is missing; a SuperTuxKart race track needs it"};
    }
    return *root;
}

}  // namespace kartstep::stk
