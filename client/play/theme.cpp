#include "client/play/theme.hpp"

#include <algorithm>
#include <array>
#include <cfloat>
#include <fstream>

#include "client/play/scene/scene.hpp"

namespace kartstep::play {
namespace {

constexpr std::array system_fonts{
    "/usr/share/fonts/truetype/dejavu/DejaVuSans-Bold.ttf",
    "/usr/share/fonts/dejavu-sans-fonts/DejaVuSans-Bold.ttf",
    "/usr/share/fonts/TTF/DejaVuSans-Bold.ttf",
    "/usr/share/fonts/truetype/noto/NotoSans-Bold.ttf",
    "/usr/share/fonts/truetype/liberation/LiberationSans-Bold.ttf",
    "/System/Library/Fonts/Supplemental/Arial Bold.ttf",
    "C:/Windows/Fonts/segoeuib.ttf",
};

/// Latin, Greek and Cyrillic, for people's names; pairs of first and last.
constexpr std::array<ImWchar, 7> name_glyphs{0x20, 0x17F, 0x370, 0x4FF, 0xFFFD, 0xFFFD, 0};
constexpr std::array<ImWchar, 3> ascii_glyphs{0x20, 0x7E, 0};

constexpr float panel_text_size = 18;

/// ImGui's fonts are bitmaps, so there are several, each sharp down to half its size.
constexpr std::array font_pixels{18.0F, 34.0F, 64.0F, 128.0F};

std::size_t font_index_for(float size) {
    const float pixels = size * ImGui::GetIO().DisplayFramebufferScale.y;
    std::size_t index = 0;
    while (index + 1 < font_pixels.size() && font_pixels[index] < pixels) {
        ++index;
    }
    return index;
}

ImFont* font_for(float size) {
    return ImGui::GetIO().Fonts->Fonts[static_cast<int>(font_index_for(size))];
}

}  // namespace

ImU32 faded(ImU32 colour, float opacity) {
    const float alpha = static_cast<float>(colour >> IM_COL32_A_SHIFT) * std::clamp(opacity, 0.0F, 1.0F);
    return (colour & ~IM_COL32_A_MASK) | static_cast<ImU32>(alpha) << IM_COL32_A_SHIFT;
}

ImU32 kart_ink(const kartstep_kart& kart) {
    const glm::vec3 colour = kart_colour(paint_of(kart));
    return ImColor{colour.r, colour.g, colour.b};
}

ImU32 team_ink(std::uint32_t team) {
    return kart_ink({.team = team});
}

ImU32 team_text_ink(std::uint32_t team) {
    const glm::vec3 colour = kart_colour(team - 1) * 0.65F + 0.35F;
    return ImColor{colour.r, colour.g, colour.b};
}

void load_fonts() {
    ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
    const auto found =
        std::ranges::find_if(system_fonts, [](const char* path) { return std::ifstream{path}.is_open(); });
    for (const float pixels : font_pixels) {
        ImFontConfig config;
        config.SizePixels = pixels;
        config.OversampleH = pixels == font_pixels.front() ? 2 : 1;
        config.GlyphRanges = pixels == font_pixels.back() ? ascii_glyphs.data() : name_glyphs.data();
        if (found == system_fonts.end()) {
            atlas.AddFontDefault(&config);
        } else {
            atlas.AddFontFromFileTTF(*found, pixels, &config);
        }
    }
}

float layout_scale() {
    const ImVec2 size = ImGui::GetIO().DisplaySize;
    return std::max(0.1F, std::min(size.x / 1100, size.y / 720));
}

void apply_theme() {
    ImGuiStyle style;
    style.WindowPadding = {18, 14};
    style.FramePadding = {10, 5};
    style.ItemSpacing = {10, 7};
    style.CellPadding = {8, 3};
    style.WindowRounding = 10;
    style.FrameRounding = style.GrabRounding = style.PopupRounding = 5;
    style.WindowBorderSize = 0;
    style.Colors[ImGuiCol_WindowBg] = ImColor{faded(ink::black, 0.92F)};
    style.Colors[ImGuiCol_PopupBg] = ImColor{24, 32, 50};
    style.Colors[ImGuiCol_FrameBg] = style.Colors[ImGuiCol_Tab] = ImColor{38, 50, 76};
    style.Colors[ImGuiCol_FrameBgHovered] = style.Colors[ImGuiCol_FrameBgActive] = ImColor{50, 66, 100};
    style.Colors[ImGuiCol_Button] = style.Colors[ImGuiCol_TabActive] = ImColor{40, 92, 170};
    style.Colors[ImGuiCol_SliderGrab] = ImColor{66, 140, 240};
    style.Colors[ImGuiCol_TextDisabled] = ImColor{150, 162, 184};
    style.Colors[ImGuiCol_CheckMark] = style.Colors[ImGuiCol_NavHighlight] = ImColor{ink::gold};
    style.ScaleAllSizes(layout_scale());
    style.WindowMinSize = {1, 1};
    ImGui::GetStyle() = style;

    ImGuiIO& io = ImGui::GetIO();
    const float size = panel_text_size * layout_scale();
    // Up to the last font but one, which still has the letters for names.
    const std::size_t index = std::min(font_index_for(size), font_pixels.size() - 2);
    io.FontDefault = io.Fonts->Fonts[static_cast<int>(index)];
    io.FontGlobalScale = size / font_pixels[index];
}

void begin_panel(const char* id, ImVec2 pivot, float width, ImGuiWindowFlags flags) {
    const ImVec2 display = ImGui::GetIO().DisplaySize;
    const float margin = 16 * layout_scale();
    ImGui::SetNextWindowPos(
        {margin + (display.x - 2 * margin) * pivot.x, margin + (display.y - 2 * margin) * pivot.y},
        ImGuiCond_Always, pivot);
    ImGui::SetNextWindowSize({width * layout_scale(), 0});
    ImGui::Begin(id, nullptr, flags | ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove);
}

void heading(std::string_view text) {
    const float size = 28 * layout_scale();
    ImGui::GetWindowDrawList()->AddText(font_for(size), size, ImGui::GetCursorScreenPos(), ink::gold,
                                        text.data(), text.data() + text.size());
    ImGui::Dummy({0, size});
}

void paragraph(std::string_view text, ImU32 colour) {
    ImGui::PushStyleColor(ImGuiCol_Text, colour);
    ImGui::PushTextWrapPos();
    const char* const begin = text.empty() ? "" : text.data();
    ImGui::TextUnformatted(begin, begin + text.size());
    ImGui::PopTextWrapPos();
    ImGui::PopStyleColor();
}

bool text_choice(int id, std::string_view text, bool is_chosen) {
    const ImVec2 at = ImGui::GetCursorScreenPos();
    ImGui::PushID(id);
    const bool is_picked = ImGui::Selectable("##choice", is_chosen);
    ImGui::PopID();
    ImGui::GetWindowDrawList()->AddText(at, ink::white, text.data(), text.data() + text.size());
    return is_picked;
}

Canvas::Canvas()
    : list_{ImGui::GetBackgroundDrawList()},
      scale_{layout_scale()},
      size_{ImGui::GetIO().DisplaySize.x / scale_, ImGui::GetIO().DisplaySize.y / scale_} {}

float Canvas::text_width(float size, std::string_view text) const {
    if (text.empty()) {
        return 0;
    }
    return font_for(size * scale_)->CalcTextSizeA(size, FLT_MAX, 0, text.data(), text.data() + text.size()).x;
}

float Canvas::text(ImVec2 at, float size, std::string_view text, ImU32 colour, Align align) const {
    if (text.empty()) {
        return 0;
    }
    const float extent = text_width(size, text);
    at.x -= align == Align::left ? 0 : align == Align::centre ? extent / 2 : extent;
    const auto draw = [&](float offset, ImU32 shade) {
        list_->AddText(font_for(size * scale_), size * scale_, scaled({at.x + offset, at.y + offset}), shade,
                       text.data(), text.data() + text.size());
    };
    // A shadow keeps it legible over snow and sky.
    draw(std::max(1.0F, size / 22), faded(ink::black, ImColor{colour}.Value.w * 0.85F));
    draw(0, colour);
    return extent;
}

void Canvas::box(ImVec2 from, ImVec2 to, ImU32 colour, float rounding) const {
    list_->AddRectFilled(scaled(from), scaled(to), colour, rounding * scale_);
}

void Canvas::disc(ImVec2 centre, float radius, ImU32 colour) const {
    list_->AddCircleFilled(scaled(centre), radius * scale_, colour);
}

void Canvas::line(ImVec2 from, ImVec2 to, float thickness, ImU32 colour) const {
    list_->AddLine(scaled(from), scaled(to), colour, thickness * scale_);
}

void Canvas::polyline(std::vector<ImVec2> points, float thickness, ImU32 colour) const {
    for (ImVec2& point : points) {
        point = scaled(point);
    }
    list_->AddPolyline(points.data(), static_cast<int>(points.size()), colour, ImDrawFlags_None,
                       thickness * scale_);
}

void Canvas::triangle(ImVec2 a, ImVec2 b, ImVec2 c, ImU32 colour) const {
    list_->AddTriangleFilled(scaled(a), scaled(b), scaled(c), colour);
}

void Canvas::facet(ImVec2 a, ImVec2 b, ImVec2 c, ImU32 colour) const {
    const ImDrawListFlags flags = list_->Flags;
    list_->Flags &= ~ImDrawListFlags_AntiAliasedFill;
    triangle(a, b, c, colour);
    list_->Flags = flags;
}

void Canvas::arc(ImVec2 centre, float radius, float from, float to, float thickness, ImU32 colour) const {
    list_->PathArcTo(scaled(centre), radius * scale_, from, to, 40);
    list_->PathStroke(colour, ImDrawFlags_None, thickness * scale_);
}

}  // namespace kartstep::play
