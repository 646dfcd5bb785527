#include "client/play/game_hud.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <string>
#include <vector>

#include "client/play/icons.hpp"
#include "client/play/text.hpp"

namespace kartstep::play {
namespace {

/// Light, so that a dark item shows on it.
constexpr ImU32 icon_ground = IM_COL32(150, 172, 205, 235);
constexpr float belongings_middle = 52;

void draw_roulette(const Canvas& canvas, const GameSession& session, ImVec2 slot) {
    constexpr double items_a_second = 11;
    std::vector<kartstep_kind> items = session.kinds();
    std::erase_if(items, [](const kartstep_kind& kind) { return kind.use == KARTSTEP_USE_NONE; });
    if (items.empty()) {
        return;
    }
    const double turned = std::abs(session.state().time) * items_a_second;
    const auto passed = static_cast<float>(turned - std::floor(turned));
    draw_icon(canvas, {slot.x, slot.y + 20 * (passed - 0.5F)}, 46,
              items[static_cast<std::size_t>(turned) % items.size()]);
}

void draw_slot(const Canvas& canvas, const GameSession& session, ImVec2 slot) {
    const kartstep_kart& kart = session.followed().kart;
    const kartstep_kind* const held = session.kind(kart.held);
    const ImU32 rim = held != nullptr ? ink::gold : kart.roulette != 0 ? ink::white : ink::plate;
    canvas.box({slot.x - 39, slot.y - 39}, {slot.x + 39, slot.y + 39}, rim, 16);
    if (held == nullptr && kart.roulette == 0) {
        canvas.text({slot.x, slot.y - 7}, 14, "ITEM", faded(ink::white, 0.4F), Canvas::Align::centre);
        return;
    }
    canvas.box({slot.x - 36, slot.y - 36}, {slot.x + 36, slot.y + 36}, icon_ground, 14);
    if (held == nullptr) {
        draw_roulette(canvas, session, slot);
        return;
    }
    draw_icon(canvas, slot, 58, *held);
    canvas.text({slot.x, slot.y + 41}, 16, one_line(held->name, 20), ink::white, Canvas::Align::centre);
    if (kart.held_count > 1) {
        canvas.disc({slot.x + 32, slot.y + 26}, 14, ink::black);
        canvas.text({slot.x + 32, slot.y + 15}, 21, std::to_string(kart.held_count), ink::gold,
                    Canvas::Align::centre);
    }
}

bool has_bananas(const GameSession& session) {
    return session.game().is_classic != 0 || session.followed().kart.bananas > 0;
}

void draw_team_scores(const Canvas& canvas, const GameSession& session) {
    constexpr float width = 70;
    const std::uint32_t teams = session.game().teams;
    float x = (canvas.width() - width * static_cast<float>(teams)) / 2;
    const float top = canvas.height() - 78;
    for (std::uint32_t team = 1; team <= teams; ++team, x += width) {
        canvas.box({x + 3, top}, {x + width - 3, top + 38}, faded(team_ink(team), 0.9F));
        canvas.text({x + width / 2, top + 4}, 30, std::to_string(session.team_score(team)), ink::white,
                    Canvas::Align::centre);
    }
}

}  // namespace

void draw_heart(const Canvas& canvas, ImVec2 centre, float radius, ImU32 colour) {
    for (const float side : {-1.F, 1.F}) {
        canvas.disc({centre.x + side * radius * 0.48F, centre.y - radius * 0.35F}, radius * 0.54F, colour);
    }
    canvas.triangle({centre.x - radius * 0.92F, centre.y - radius * 0.04F},
                    {centre.x + radius * 0.92F, centre.y - radius * 0.04F}, {centre.x, centre.y + radius},
                    colour);
    canvas.disc(centre, radius * 0.35F, colour);
}

void draw_belongings(const Canvas& canvas, const GameSession& session) {
    const kartstep_kart& kart = session.followed().kart;
    const ImVec2 slot{canvas.width() / 2, belongings_middle};
    draw_slot(canvas, session, slot);
    if (has_bananas(session)) {
        canvas.box({slot.x + 48, slot.y - 22}, {slot.x + 140, slot.y + 22}, ink::plate, 14);
        draw_icon(canvas, {slot.x + 72, slot.y}, 34, {.look = KARTSTEP_LOOK_BANANA, .colour = 0xffdc28});
        canvas.text({slot.x + 112, slot.y - 14}, 28, std::to_string(kart.bananas), ink::white,
                    Canvas::Align::centre);
    }
    if (kart.lives >= 0) {
        canvas.box({slot.x - 140, slot.y - 22}, {slot.x - 48, slot.y + 22}, ink::plate, 14);
        draw_heart(canvas, {slot.x - 114, slot.y}, 14, ink::red);
        canvas.text({slot.x - 76, slot.y - 14}, 28, std::to_string(kart.lives),
                    kart.lives > 1 ? ink::white : ink::red, Canvas::Align::centre);
    }
    if (session.game().ranks_by_score != 0) {
        draw_team_scores(canvas, session);
    }
}

void draw_incidents(const Canvas& canvas, const GameSession& session, ImVec2 top_right) {
    constexpr int lines_max = 6;
    const std::vector<Incident>& recent = session.incidents().recent();
    float y = top_right.y;
    int lines = 0;
    for (auto incident = recent.rbegin(); incident != recent.rend() && lines < lines_max; ++incident) {
        const kartstep_event& event = incident->event;
        const double age = session.state().time - incident->time;
        const bool is_out = event.kind == KARTSTEP_EVENT_ELIMINATED;
        if (event.certainty != KARTSTEP_CONFIRMED || age < 0 ||
            (!is_out && event.kind != KARTSTEP_EVENT_HIT && event.kind != KARTSTEP_EVENT_BLOCKED)) {
            continue;
        }
        const auto opacity = static_cast<float>(std::min(Incidents::kept_seconds - age, 1.0));
        const kartstep_kart* const victim = session.kart(event.kart);
        const kartstep_kart* const culprit = session.kart(event.other);
        const kartstep_kind* const kind = session.kind(event.object_kind);
        const std::string by = culprit != nullptr ? session.driver_name(*culprit) : "";
        const std::string whom = (victim != nullptr ? session.driver_name(*victim) : "") +
                                 (is_out                                 ? " is out"
                                  : event.kind == KARTSTEP_EVENT_BLOCKED ? " blocked"
                                                                         : "");
        const auto colour_of = [&](const kartstep_kart* kart) {
            return faded(kart == &session.followed().kart     ? ink::gold
                         : kart != nullptr && kart->team != 0 ? team_text_ink(kart->team)
                                                              : ink::white,
                         opacity);
        };
        const float icon = top_right.x - 28 - canvas.text_width(16, whom);
        const float left =
            icon - (kind != nullptr ? 22.F : -8.F) - canvas.text_width(16, by) - (by.empty() ? 0.F : 8.F);
        canvas.box({left, y}, {top_right.x, y + 28}, faded(ink::plate, opacity));
        canvas.text({top_right.x - 8, y + 6}, 16, whom, colour_of(victim), Canvas::Align::right);
        canvas.text({icon - 20, y + 6}, 16, by, colour_of(culprit), Canvas::Align::right);
        if (kind != nullptr) {
            canvas.disc({icon, y + 14}, 14, faded(icon_ground, opacity));
            draw_icon(canvas, {icon, y + 14}, 22, *kind, opacity);
        }
        y += 31;
        ++lines;
    }
}

void draw_threat(const Canvas& canvas, const GameSession& session) {
    const std::optional<Threat> threat = session.threat();
    if (!threat) {
        return;
    }
    const double beats_a_second = threat->metres < 25 ? 6 : 2;
    const auto pulse = static_cast<float>(
        0.75 + 0.25 * std::sin(2 * std::numbers::pi * beats_a_second * session.state().time));
    const ImVec2 at{canvas.width() / 2 - 82, 146};
    canvas.box({at.x - 28, at.y - 26}, {at.x + 192, at.y + 26}, faded(IM_COL32(215, 30, 25, 255), pulse), 26);
    canvas.disc(at, 22, icon_ground);
    draw_icon(canvas, at, 34, *session.kind(static_cast<std::int32_t>(threat->kind)));
    canvas.text({at.x + 104, at.y - 22}, 24, "INCOMING", ink::white, Canvas::Align::centre);
    canvas.text({at.x + 104, at.y + 3}, 18, fmt::format("{:.0f} m", threat->metres), ink::white,
                Canvas::Align::centre);
}

}  // namespace kartstep::play
