#pragma once

#include <cstddef>
#include <initializer_list>
#include <pugixml.hpp>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "base/output_file.hpp"

namespace kartstep {

inline constexpr FileKind svg_file{.name = "a plot", .mark = "<svg "};

/// Pixels from the top left corner.
struct Pixel {
    double x = 0;
    double y = 0;
};

/// Cuts people's text to fit. A character of three bytes or more counts twice, as it tends to be that wide.
[[nodiscard]] std::string shortened(const std::string& text, std::size_t letters_max);

/// An SVG picture, painted in the order of the calls. A `style` is CSS from the program, never from a file.
class Svg {
public:
    Svg(double width, double height);

    /// `steps` is SVG path data.
    void path(std::string_view steps, std::string_view style);
    void line(std::span<const Pixel> points, std::string_view style);
    void rectangle(Pixel corner, double width, double height, std::string_view style);
    void circle(Pixel centre, double radius, std::string_view style);
    /// `words` may be anything: they stay text.
    void text(Pixel baseline, std::string_view words, std::string_view style = {});

    [[nodiscard]] std::string document() const;

private:
    pugi::xml_node add(const char* name, std::initializer_list<std::pair<const char*, double>> lengths,
                       std::string_view style);

    pugi::xml_document document_;
};

}  // namespace kartstep
