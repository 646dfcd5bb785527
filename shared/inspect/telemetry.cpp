#include "inspect/telemetry.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <optional>
#include <utility>

#include "codec/text.hpp"
#include "codec/to_double.hpp"
#include "inspect/differences.hpp"
#include "inspect/measures.hpp"
#include "race/progress.hpp"
#include "race/standings.hpp"
#include "report/csv.hpp"
#include "report/json.hpp"

namespace kartstep {
namespace {

constexpr std::size_t piece_bytes = std::size_t{64} << 10;

/// Text that is already in the output's own notation.
struct Quoted {
    std::string_view text;
};

struct CellWriter {
    std::string& text;
    bool json;

    void write(std::integral auto value) const { text += fmt::format_int{value}.c_str(); }
    void write(bool value) const { text += json ? (value ? "true" : "false") : (value ? "1" : "0"); }
    /// Adding zero turns -0 into 0.
    void write(double value) const {
        fmt::format_to(std::back_inserter(text), "{:.3f}", std::round(value * 1000) / 1000 + 0.0);
    }
    void write(Fixed value) const { write(to_double(value)); }
    void write(Quoted value) const { text += value.text; }
    /// One of the program's own words, which need no escapes.
    void write(std::string_view word) const {
        const std::string_view quote = json ? "\"" : "";
        text.append(quote).append(word).append(quote);
    }
    template <class Value>
    void write(const std::optional<Value>& value) const {
        if (value) {
            write(*value);
        } else if (json) {
            text += "null";
        }
    }
};

/// Under the first wheel that is on the ground.
std::string_view surface_under(const Race& race, const Body& body) {
    for (const std::uint16_t material : body.wheels) {
        if (material != Body::in_air) {
            return surface_names[static_cast<std::size_t>(race.track().data().materials[material].surface)];
        }
    }
    return "air";
}

}  // namespace

Telemetry::Telemetry(ReplayPlayer& player, TelemetryFormat format, std::vector<std::size_t> karts,
                     std::uint32_t period)
    : player_{&player}, format_{format}, karts_{std::move(karts)}, period_{period} {
    const auto quote = [&](const std::string& text) {
        return format == TelemetryFormat::json ? Json{text}.text() : csv_text(text);
    };
    for (std::size_t kart = 0; kart < player.race().kart_count(); ++kart) {
        drivers_.push_back(quote(driver_name(player.replay(), kart)));
        vehicles_.push_back(quote(player.race().vehicle(kart).name));
    }
}

void Telemetry::describe_line(std::size_t kart, int place, auto&& cell) const {
    const Race& race = player_->race();
    const std::uint32_t tick = player_->state().tick;
    const KartState& state = player_->state().karts[kart];
    const Readout model = readout(race.vehicle(kart).tuning, state.model);
    cell("tick", tick);
    cell("time_s", race_seconds(race.setup(), tick));
    cell("kart", kart);
    cell("name", Quoted{drivers_[kart]});
    cell("vehicle", Quoted{vehicles_[kart]});
    cell("place", place);
    cell("laps_done", int{state.progress.laps_done});
    cell("finished", state.progress.finished);
    cell("distance_m", state.progress.distance);
    cell("x_m", state.body.position.x);
    cell("y_m", state.body.position.y);
    cell("z_m", state.body.position.z);
    cell("heading_deg", state.body.heading.degrees());
    cell("speed_m_s", ground_speed(state));
    cell("rise_m_s", state.body.rise * ticks_per_second);
    cell("surface", surface_under(race, state.body));
    cell("touching_wall", state.body.touching_wall);
    cell("touching_kart", state.body.touching_kart);
    cell("drift", model.drift);
    cell("boosting", model.boosting);
    cell("spinning", model.spinning);
    cell("bananas", int{state.bananas});
    cell("item", item_names[static_cast<std::size_t>(state.item)]);
    cell("respawns", state.progress.respawns);

    const Row* const next = player_->next_row();
    const Row row = next != nullptr ? *next : Row{};
    const auto unless_last = [&](auto value) {
        return next != nullptr ? std::optional{value} : std::nullopt;
    };
    cell("input_x", unless_last(int{row.inputs[kart].x}));
    cell("input_y", unless_last(int{row.inputs[kart].y}));
    cell("input_buttons", unless_last(int{row.inputs[kart].buttons}));
    cell("input_source", unless_last(source_name(row.sources[kart])));

    const Warnings warnings = warnings_of(race, state.progress);
    cell("off_course", warnings.off_course);
    cell("wrong_way", warnings.wrong_way);
    cell("drift_charge", model.drift_charge);
    cell("drafting", model.drafting);
    cell("shielded", state.effects.shield_ticks > 0);
    cell("stunned", state.effects.stun_ticks > 0);
    cell("slowed", state.effects.slow_ticks > 0);
    cell("commands", std::string_view{commands_[kart]});
}

void Telemetry::add_lines() {
    const CellWriter writer{piece_, format_ == TelemetryFormat::json};
    const std::vector<Standing> order = standings(player_->race(), player_->state());
    for (const std::size_t kart : karts_) {
        piece_ += writer.json ? "{" : "";
        describe_line(kart, std::ranges::find(order, kart, &Standing::kart)->place,
                      [&](std::string_view column, const auto& value) {
                          if (writer.json) {
                              writer.write(column);
                              piece_ += ':';
                          }
                          writer.write(value);
                          piece_ += ',';
                      });
        piece_.pop_back();
        piece_ += writer.json ? "}\n" : "\n";
    }
    commands_.fill({});
}

void Telemetry::note_commands() {
    for (const Event& event : player_->events()) {
        if (event.kind == EventKind::command) {
            std::string& names = commands_[event.kart];
            names.append(names.empty() ? "" : " ").append(command_names[event.value]);
        }
    }
}

std::string_view Telemetry::next_piece() {
    piece_.clear();
    if (!std::exchange(started_, true) && format_ == TelemetryFormat::csv) {
        describe_line(0, 0, [&](std::string_view column, const auto&) { piece_.append(column) += ','; });
        piece_.back() = '\n';
    }
    while (!ended_ && piece_.size() < piece_bytes) {
        if (player_->state().tick % period_ == 0 || player_->next_row() == nullptr) {
            add_lines();
        }
        ended_ = !player_->advance();
        if (!ended_) {
            note_commands();
        }
    }
    return piece_;
}

}  // namespace kartstep
