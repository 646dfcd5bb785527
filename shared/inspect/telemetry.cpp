#include "inspect/telemetry.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <optional>
#include <span>
#include <utility>

#include "codec/text.hpp"
#include "codec/to_double.hpp"
#include "inspect/differences.hpp"
#include "inspect/measures.hpp"
#include "race/progress.hpp"
#include "race/rules.hpp"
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

std::optional<Quoted> quoted_kind(std::span<const std::string> names, std::optional<std::uint16_t> kind) {
    return kind && *kind < names.size() ? std::optional{Quoted{names[*kind]}} : std::nullopt;
}

}  // namespace

Telemetry::Telemetry(ReplayPlayer& player, TelemetryFormat format, std::vector<std::size_t> karts,
                     std::uint32_t period, TelemetryTable table)
    : player_{&player}, format_{format}, table_{table}, karts_{std::move(karts)}, period_{period} {
    const auto quote = [&](const std::string& text) {
        return format == TelemetryFormat::json ? Json{text}.text() : csv_text(text);
    };
    for (std::size_t kart = 0; kart < player.race().kart_count(); ++kart) {
        drivers_.push_back(quote(driver_name(player.replay(), kart)));
        vehicles_.push_back(quote(player.race().vehicle(kart).name));
    }
    // The classic game's names are the program's own words, which CSV has always had bare.
    const bool bare = format == TelemetryFormat::csv && player.race().setup().game.is_classic();
    for (const ObjectKind& kind : player.race().rules().kinds()) {
        kinds_.push_back(bare ? kind.name : quote(kind.name));
    }
}

void Telemetry::describe_kart(std::size_t kart, int place, auto&& cell) const {
    const Race& race = player_->race();
    const std::uint32_t tick = player_->state().tick;
    const KartState& state = player_->state().karts[kart];
    const Readout model = readout(race.vehicle(kart).tuning, state.model);
    const KartView view = race.rules().view_of(race, player_->state(), kart);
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
    cell("item", quoted_kind(kinds_, view.item)
                     .value_or(Quoted{format_ == TelemetryFormat::json ? R"("none")" : "none"}));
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

    const auto if_kept = [&](int count) {
        return race.physics().games ? std::optional{count} : std::nullopt;
    };
    const int team = race.setup().karts[kart].team;
    cell("item_count", int{view.item_count});
    cell("drawing", view.drawing);
    cell("active_item", quoted_kind(kinds_, view.aura));
    cell("team", team != 0 ? std::optional{team} : std::nullopt);
    cell("score", if_kept(state.tally.score));
    cell("lives", std::optional<int>{view.lives});
    cell("items_used", if_kept(state.tally.items_used));
    cell("hits_taken", if_kept(state.tally.hits_taken));
    cell("eliminated", state.tally.eliminated());
}

void Telemetry::describe_object(const GameObject& object, auto&& cell) const {
    const std::span<const ObjectKind> kinds = player_->race().rules().kinds();
    const ObjectKind kind = object.kind < kinds.size() ? kinds[object.kind] : ObjectKind{};
    const Vec3 velocity = object.travel * Fixed::whole(ticks_per_second);
    cell("tick", player_->state().tick);
    cell("time_s", race_seconds(player_->race().setup(), player_->state().tick));
    cell("id", object.id);
    cell("kind", quoted_kind(kinds_, object.kind));
    cell("role", role_names[static_cast<std::size_t>(kind.role)]);
    cell("owner", std::optional<int>{object.owner});
    cell("target", std::optional<int>{object.target});
    cell("x_m", object.position.x);
    cell("y_m", object.position.y);
    cell("z_m", object.position.z);
    cell("heading_deg", object.heading.degrees());
    cell("x_m_s", velocity.x);
    cell("y_m_s", velocity.y);
    cell("z_m_s", velocity.z);
    cell("radius_m", kind.radius);
}

void Telemetry::describe_event(const Event& event, auto&& cell) const {
    const Vec3 position = player_->state().karts[event.kart].body.position;
    cell("tick", player_->state().tick);
    cell("time_s", race_seconds(player_->race().setup(), player_->state().tick));
    cell("kart", int{event.kart});
    cell("name", Quoted{drivers_[event.kart]});
    cell("event", event_names[static_cast<std::size_t>(event.kind)]);
    cell("kind", quoted_kind(kinds_, kind_in(event)));
    cell("value",
         event.kind == EventKind::score ? int{static_cast<std::int16_t>(event.value)} : int{event.value});
    cell("other", std::optional<int>{event.other});
    cell("x_m", position.x);
    cell("y_m", position.y);
    cell("z_m", position.z);
}

void Telemetry::add_line(auto&& describe) {
    const CellWriter writer{piece_, format_ == TelemetryFormat::json};
    piece_ += writer.json ? "{" : "";
    describe([&](std::string_view column, const auto& value) {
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

void Telemetry::add_heading() {
    const auto name = [&](std::string_view column, const auto&) { piece_.append(column) += ','; };
    if (table_ == TelemetryTable::karts) {
        describe_kart(0, 0, name);
    } else if (table_ == TelemetryTable::objects) {
        describe_object({}, name);
    } else {
        describe_event({}, name);
    }
    piece_.back() = '\n';
}

void Telemetry::add_karts() {
    const std::vector<Standing> order = standings(player_->race(), player_->state());
    for (const std::size_t kart : karts_) {
        const int place = std::ranges::find(order, kart, &Standing::kart)->place;
        add_line([&](auto&& cell) { describe_kart(kart, place, cell); });
    }
    commands_.fill({});
}

void Telemetry::add_objects() {
    std::vector<GameObject> objects;
    player_->race().rules().list_objects(player_->race(), player_->state(), {}, objects);
    for (const GameObject& object : objects) {
        add_line([&](auto&& cell) { describe_object(object, cell); });
    }
}

void Telemetry::add_events() {
    for (const Event& event : player_->events()) {
        if (std::ranges::count(karts_, event.kart) != 0) {
            add_line([&](auto&& cell) { describe_event(event, cell); });
        }
    }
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
        add_heading();
    }
    while (!ended_ && piece_.size() < piece_bytes) {
        const bool due = player_->state().tick % period_ == 0 || player_->next_row() == nullptr;
        if (table_ == TelemetryTable::events) {
            add_events();
        } else if (due && table_ == TelemetryTable::objects) {
            add_objects();
        } else if (due) {
            add_karts();
        }
        ended_ = !player_->advance();
        if (!ended_ && table_ == TelemetryTable::karts) {
            note_commands();
        }
    }
    return piece_;
}

}  // namespace kartstep
