#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <pugixml.hpp>
#include <string>
#include <vector>

#include "base/bytes.hpp"
#include "import/mesh_builder.hpp"
#include "import/stk/track_folder.hpp"

namespace kartstep::stk {

using Path = std::filesystem::path;

/// An XML element that can say where it stands. Whatever does not fit throws an `InputError` with the line.
class Element {
public:
    struct Document {
        Path path;
        Bytes text;
        pugi::xml_document tree;
    };

    Element(const Document& document, pugi::xml_node node) : document_{&document}, node_{node} {}

    [[noreturn]] void fail(std::string_view cause) const;

    [[nodiscard]] const Path& file() const { return document_->path; }
    [[nodiscard]] std::string_view name() const { return node_.name(); }
    [[nodiscard]] Element root() const { return {*document_, document_->tree.document_element()}; }
    /// All of them if `name` is empty.
    [[nodiscard]] std::vector<Element> children(std::string_view name = {}) const;
    [[nodiscard]] bool has_child(const char* name) const { return !node_.child(name).empty(); }

    /// Empty if the attribute is missing.
    [[nodiscard]] std::string text(const char* attribute) const { return node_.attribute(attribute).value(); }
    [[nodiscard]] bool flag(const char* attribute, bool missing = false) const;
    [[nodiscard]] double number(const char* attribute, double missing) const;
    [[nodiscard]] Position vector(const char* attribute, Position missing) const;
    /// A whole number below `count`.
    [[nodiscard]] std::size_t index(std::string_view digits, std::size_t count) const;

private:
    [[nodiscard]] std::vector<double> numbers(const char* attribute, std::size_t count) const;

    const Document* document_;
    pugi::xml_node node_;
};

/// The files of one import, each parsed once.
class Files {
public:
    explicit Files(FileSource source) : source_{std::move(source)} {}

    /// Empty if there is no such file.
    [[nodiscard]] std::optional<Bytes> read(const Path& path);
    [[nodiscard]] std::optional<Element> find_xml(const Path& path);
    [[nodiscard]] Element xml(const Path& path);

private:
    FileSource source_;
    std::map<Path, std::unique_ptr<Element::Document>> documents_;
    std::size_t bytes_read_ = 0;
};

}  // namespace kartstep::stk
