#include "report/svg.hpp"

#include <fmt/format.h>

#include "codec/text.hpp"

namespace kartstep {
namespace {

std::string escaped(std::string_view words) {
    std::string text;
    for (const char character : printable(words)) {
        const bool markup = character == '<' || character == '>' || character == '&';
        text += markup ? fmt::format("&#{};", int{character}) : std::string{character};
        // U+FFFE and U+FFFF are good UTF-8 but not allowed in XML; this makes them U+FFFD.
        if (text.ends_with("\xef\xbf\xbe") || text.ends_with("\xef\xbf\xbf")) {
            text.back() = '\xbd';
        }
    }
    return text;
}

}  // namespace

Svg::Svg(double width, double height)
    : body_{fmt::format(R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0:.0f}" height="{1:.0f}" )"
                        R"(viewBox="0 0 {0:.0f} {1:.0f}" font-family="sans-serif" font-size="13" )"
                        R"(stroke-linejoin="round">{2})",
                        width, height, '\n')} {
    rectangle({}, width, height, "fill:white");
}

void Svg::path(std::string_view steps, std::string_view style) {
    body_ += fmt::format("<path style=\"{}\" d=\"{}\"/>\n", style, steps);
}

void Svg::line(std::span<const Pixel> points, std::string_view style) {
    std::string steps;
    for (const Pixel point : points) {
        steps += fmt::format("{}{:.1f} {:.1f}", steps.empty() ? 'M' : ' ', point.x, point.y);
    }
    path(steps, "fill:none;" + std::string{style});
}

void Svg::rectangle(Pixel corner, double width, double height, std::string_view style) {
    body_ +=
        fmt::format("<rect x=\"{:.1f}\" y=\"{:.1f}\" width=\"{:.1f}\" height=\"{:.1f}\" style=\"{}\"/>\n",
                    corner.x, corner.y, width, height, style);
}

void Svg::circle(Pixel centre, double radius, std::string_view style) {
    body_ += fmt::format("<circle cx=\"{:.1f}\" cy=\"{:.1f}\" r=\"{:.1f}\" style=\"{}\"/>\n", centre.x,
                         centre.y, radius, style);
}

void Svg::text(Pixel baseline, std::string_view words, std::string_view style) {
    body_ += fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\" style=\"{}\">{}</text>\n", baseline.x, baseline.y,
                         style, escaped(words));
}

}  // namespace kartstep
