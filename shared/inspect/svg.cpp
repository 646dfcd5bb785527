#include "inspect/svg.hpp"

#include <fmt/format.h>

#include <sstream>

#include "base/unicode.hpp"
#include "codec/text.hpp"

namespace kartstep {

std::string shortened(const std::string& text, std::size_t letters_max) {
    std::string start;
    std::size_t letters = 0;
    for (std::string_view rest = text; !rest.empty();) {
        const std::string_view next = take_character(rest).bytes;
        letters += next.size() >= 3 ? 2U : 1U;
        if (letters > letters_max) {
            return start + "…";
        }
        start += next;
    }
    return text;
}

Svg::Svg(double width, double height) {
    pugi::xml_node root = document_.append_child("svg");
    root.append_attribute("xmlns") = "http://www.w3.org/2000/svg";
    root.append_attribute("width") = fmt::format("{:.0f}", width).c_str();
    root.append_attribute("height") = fmt::format("{:.0f}", height).c_str();
    root.append_attribute("viewBox") = fmt::format("0 0 {:.0f} {:.0f}", width, height).c_str();
    root.append_attribute("font-family") = "sans-serif";
    root.append_attribute("font-size") = 13;
    root.append_attribute("stroke-linejoin") = "round";
    rectangle({}, width, height, "fill:white");
}

pugi::xml_node Svg::add(const char* name, std::initializer_list<std::pair<const char*, double>> lengths,
                        std::string_view style) {
    pugi::xml_node element = document_.document_element().append_child(name);
    for (const auto& [attribute, pixels] : lengths) {
        element.append_attribute(attribute) = fmt::format("{:.1f}", pixels).c_str();
    }
    element.append_attribute("style") = std::string{style}.c_str();
    return element;
}

void Svg::path(std::string_view steps, std::string_view style) {
    add("path", {}, style).append_attribute("d") = std::string{steps}.c_str();
}

void Svg::line(std::span<const Pixel> points, std::string_view style) {
    std::string steps;
    for (const Pixel point : points) {
        steps += fmt::format("{}{:.1f} {:.1f}", steps.empty() ? 'M' : ' ', point.x, point.y);
    }
    path(steps, "fill:none;" + std::string{style});
}

void Svg::rectangle(Pixel corner, double width, double height, std::string_view style) {
    add("rect", {{"x", corner.x}, {"y", corner.y}, {"width", width}, {"height", height}}, style);
}

void Svg::circle(Pixel centre, double radius, std::string_view style) {
    add("circle", {{"cx", centre.x}, {"cy", centre.y}, {"r", radius}}, style);
}

void Svg::text(Pixel baseline, std::string_view words, std::string_view style) {
    std::string allowed;
    while (!words.empty()) {
        // These two are good UTF-8, but XML forbids them.
        const Character next = take_character(words);
        allowed += next.code == U'\xfffe' || next.code == U'\xffff' ? "\xef\xbf\xbd" : next.bytes;
    }
    add("text", {{"x", baseline.x}, {"y", baseline.y}}, style).text() = printable(allowed).c_str();
}

std::string Svg::document() const {
    std::ostringstream text;
    // With no declaration, so that it starts with `svg_file`'s mark.
    document_.save(text, "", pugi::format_indent | pugi::format_no_declaration);
    return text.str();
}

}  // namespace kartstep
