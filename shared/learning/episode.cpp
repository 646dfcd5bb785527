#include "learning/episode.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>
#include <limits>
#include <utility>

#include "content/tracks.hpp"
#include "race/step.hpp"
#include "replay/writer.hpp"

namespace kartstep::learning {
namespace {

std::vector<std::size_t> learner_karts(const Lineup& lineup) {
    std::vector<std::size_t> karts;
    for (std::size_t kart = 0; kart < lineup.size(); ++kart) {
        if (!lineup[kart]) {
            karts.push_back(kart);
        }
    }
    return karts;
}

RaceInfo players_of(const Lineup& lineup) {
    RaceInfo info;
    int learners = 0;
    for (const std::optional<BotSkill> bot : lineup) {
        info.players.push_back({.name = bot ? bot_name(*bot) : fmt::format("learner {}", learners++)});
    }
    return info;
}

}  // namespace

const RacingLine& TrackAnalysis::line() const {
    std::call_once(line_made_, [&] { line_.emplace(*track_); });
    return *line_;
}

Episode::Episode(std::shared_ptr<const TrackAnalysis> analysis, Race race, Lineup lineup, Draw draw)
    : Episode{[&] {
          std::vector<std::size_t> learners = learner_karts(lineup);
          return std::make_shared<const Entry>(Entry{std::move(analysis), std::move(race), std::move(lineup),
                                                     std::move(learners), std::move(draw)});
      }()} {}

Episode::Episode(std::shared_ptr<const Entry> entry)
    : entry_{std::move(entry)},
      state_{initial_state(race())},
      filler_{learners().size() < lineup().size() ? RowFiller{analysis().line()} : RowFiller{}} {
    assert(lineup().size() == race().kart_count());
    for (std::size_t kart = 0; kart < race().kart_count(); ++kart) {
        furthest_[kart] = distance_of(race(), state_.karts[kart]);
    }
}

void Episode::advance(std::span<const Input> inputs, Events& events) {
    assert(inputs.size() == learners().size());
    if (state_.over()) {
        events.clear();
        return;
    }
    fill_row(inputs);
    play_row(events);
}

void Episode::retrace(std::span<const Input> inputs, Events& events) {
    assert(inputs.size() == race().kart_count() && !state_.over());
    fill_row(inputs);  // Only to update the bots' state; the row is overwritten.
    std::ranges::copy(inputs, row_.inputs.begin());
    play_row(events);
}

void Episode::fill_row(std::span<const Input> inputs) {
    auto next = inputs.begin();
    row_ = filler_.fill(race(), state_, [&](std::size_t kart) {
        if (const std::optional<BotSkill> skill = lineup()[kart]) {
            return Control::bot(*skill);
        }
        const Input input = *next++;
        return Control::person(state_.karts[kart].is_out() ? Input{} : input);
    });
}

void Episode::set_commands(std::uint32_t tick, Row& row) const {
    row.commands = {};
    row.command_count = 0;
    if (draw().start == 0 || tick < race().setup().countdown_ticks) {
        return;
    }
    const Track& track = race().track();
    const std::size_t first = std::size_t{tick - race().setup().countdown_ticks} * Row::commands_max;
    for (std::size_t kart = first; kart < std::min(first + Row::commands_max, race().kart_count()); ++kart) {
        // Metres, or in an arena a spawn point.
        const std::int64_t where = track.data().layout == Layout::arena
                                       ? race().setup().karts[kart].grid_slot +
                                             std::ssize(track.data().grid) * draw().start / lap_parts
                                       : track.driveline().lap_length().floor() * draw().start / lap_parts;
        const auto value = static_cast<std::int16_t>(
            std::min<std::int64_t>(where, std::numeric_limits<std::int16_t>::max()));
        row.commands[row.command_count++] = {
            CommandKind::place, static_cast<std::uint8_t>(kart), {value, 0, 0}};
    }
}

void Episode::play_row(Events& events) {
    set_commands(state_.tick, row_);
    history_.append(std::span{row_.inputs}.first(race().kart_count()));
    step(race(), state_, row_, events);
    for (std::size_t kart = 0; kart < race().kart_count(); ++kart) {
        if (!state_.karts[kart].tally.eliminated()) {
            furthest_[kart] = max(furthest_[kart], distance_of(race(), state_.karts[kart]));
        }
    }
}

void Episode::skip_countdown() {
    const std::array<Input, karts_max> released{};
    Events events;
    const std::size_t placing_ticks =
        draw().start == 0 ? 0 : (race().kart_count() + Row::commands_max - 1) / Row::commands_max;
    while (state_.tick < race().setup().countdown_ticks + placing_ticks && !state_.over()) {
        advance(std::span{released}.first(learners().size()), events);
    }
}

void Episode::observe(std::span<const std::size_t> karts, std::span<float> values) const {
    analysis().observer().observe(race(), state_, karts, values);
}

Input Episode::advise(std::size_t kart, BotSkill skill) {
    auto adviser = std::ranges::find_if(
        advisers_, [&](const Adviser& known) { return known.kart == kart && known.skill == skill; });
    if (adviser == advisers_.end()) {
        adviser = advisers_.insert(adviser, {kart, skill, Driver{race(), kart, skill}, {}, {}});
    }
    if (std::exchange(adviser->tick, state_.tick) != state_.tick) {
        adviser->input = adviser->driver.drive(race(), analysis().line(), state_);
    }
    return adviser->input;
}

bool Episode::learners_done(std::size_t count) const {
    return state_.over() ||
           std::ranges::all_of(learners().first(std::min(count, learners().size())),
                               [&](std::size_t kart) { return state_.karts[kart].is_out(); });
}

Bytes Episode::replay(const std::optional<RaceInfo>& info) const {
    ReplayWriter writer{
        race(), Occasion{.info = info ? *info : players_of(lineup())},
        builtin_track(race().setup().track_hash) ? TrackStorage::by_hash : TrackStorage::embedded};
    const std::vector<Input> inputs = history();
    const std::size_t karts = race().kart_count();
    RaceState again = initial_state(race());
    Row row = row_;
    Events events;
    for (std::size_t tick = 0; tick < state_.tick; ++tick) {
        std::ranges::copy(std::span{inputs}.subspan(tick * karts, karts), row.inputs.begin());
        set_commands(again.tick, row);
        step(race(), again, row, events);
        writer.add(row, again);
    }
    assert(again == state_);
    const bool any_eliminated = std::ranges::any_of(
        learners(), [&](std::size_t kart) { return state_.karts[kart].tally.eliminated(); });
    const char* const ending = any_eliminated ? "every learner was out" : "every learner had finished";
    writer.finish(state_, learners_done() ? ending : "saved before its end");
    return writer.take();
}

void mark_players(Setup& setup, const Lineup& lineup) {
    // The classic game ignores the mark, and its saved states lack it.
    for (std::size_t kart = 0; !setup.game.is_classic() && kart < lineup.size(); ++kart) {
        setup.karts[kart].is_player = !lineup[kart];
    }
}

Fixed distance_of(const Race& race, const KartState& kart) {
    if (race.track().data().layout == Layout::arena) {
        return kart.progress.distance;
    }
    const Fixed race_length = race.track().driveline().lap_length() * race.setup().laps;
    return kart.progress.finished ? race_length : min(kart.progress.distance, race_length);
}

}  // namespace kartstep::learning
