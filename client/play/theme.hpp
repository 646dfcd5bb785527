#pragma once

#include <imgui.h>
#include <kartstep.h>

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace kartstep::play {

namespace ink {
inline constexpr ImU32 white = IM_COL32(255, 255, 255, 255);
inline constexpr ImU32 dim = IM_COL32(200, 210, 225, 255);
inline constexpr ImU32 gold = IM_COL32(255, 205, 50, 255);
inline constexpr ImU32 green = IM_COL32(105, 230, 120, 255);
inline constexpr ImU32 red = IM_COL32(255, 95, 80, 255);
inline constexpr ImU32 blue = IM_COL32(90, 195, 255, 255);
inline constexpr ImU32 purple = IM_COL32(190, 110, 255, 255);
inline constexpr ImU32 black = IM_COL32(10, 14, 24, 255);
inline constexpr ImU32 plate = IM_COL32(10, 14, 24, 160);
inline constexpr ImU32 groove = IM_COL32(255, 255, 255, 50);
}  // namespace ink

[[nodiscard]] ImU32 faded(ImU32 colour, float opacity);
/// For `kart_colour`: its team's, or else its own.
[[nodiscard]] inline std::size_t paint_of(const kartstep_kart& kart) {
    return kart.team != 0 ? kart.team - 1 : kart.index;
}
/// As the 3D view paints that kart.
[[nodiscard]] ImU32 kart_ink(const kartstep_kart& kart);
/// Teams count from 1.
[[nodiscard]] ImU32 team_ink(std::uint32_t team);
/// Paler, to be read on a dark ground.
[[nodiscard]] ImU32 team_text_ink(std::uint32_t team);

/// Once, before the first frame: a system font if there is one, or else ImGui's.
void load_fonts();
/// Before each frame: ImGui's colours, and its sizes for the window as it now is.
void apply_theme();
/// Window coordinates for each unit of layout. The window is at least 1,100 by 720 units.
[[nodiscard]] float layout_scale();

/// Begins an ImGui window that fits its content, with its `pivot` (0 to 1 each way) at that share of the
/// game's window. `ImGui::End` ends it.
void begin_panel(const char* id, ImVec2 pivot, float width, ImGuiWindowFlags flags = 0);
void heading(std::string_view text);
/// Wrapped, and never read as a format.
void paragraph(std::string_view text, ImU32 colour = ink::white);
/// An entry of a list. Unlike an ImGui label, its text may hold "##". True when it is picked.
bool text_choice(int id, std::string_view text, bool is_chosen);

/// Draws over the scene and under the panels, in units of layout from the top left.
class Canvas {
public:
    enum class Align { left, centre, right };

    Canvas();

    [[nodiscard]] float width() const { return size_.x; }
    [[nodiscard]] float height() const { return size_.y; }

    /// `at` is on the text's top edge. Returns its width.
    float text(ImVec2 at, float size, std::string_view text, ImU32 colour = ink::white,
               Align align = Align::left) const;
    [[nodiscard]] float text_width(float size, std::string_view text) const;
    void box(ImVec2 from, ImVec2 to, ImU32 colour = ink::plate, float rounding = 8) const;
    void disc(ImVec2 centre, float radius, ImU32 colour) const;
    void line(ImVec2 from, ImVec2 to, float thickness, ImU32 colour) const;
    void polyline(std::vector<ImVec2> points, float thickness, ImU32 colour) const;
    void triangle(ImVec2 a, ImVec2 b, ImVec2 c, ImU32 colour) const;
    /// A triangle with hard edges, which leave no seam beside its neighbours.
    void facet(ImVec2 a, ImVec2 b, ImVec2 c, ImU32 colour) const;
    /// Angles are radians clockwise from the right.
    void arc(ImVec2 centre, float radius, float from, float to, float thickness, ImU32 colour) const;

private:
    [[nodiscard]] ImVec2 scaled(ImVec2 point) const { return {point.x * scale_, point.y * scale_}; }

    ImDrawList* list_;
    float scale_;
    ImVec2 size_;
};

}  // namespace kartstep::play
