#include "client/c/session.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "codec/text.hpp"
#include "codec/to_seconds.hpp"
#include "race/classic_rules.hpp"
#include "race/progress.hpp"
#include "race/state_fields.hpp"

using namespace kartstep;
using namespace kartstep::capi;

namespace {

double time_at(const Race& race, double tick) {
    return (tick - race.setup().countdown_ticks) / ticks_per_second;
}

std::int32_t material_under(const Body& body) {
    for (const std::uint16_t material : body.wheels) {
        if (material != Body::in_air) {
            return material;
        }
    }
    return -1;
}

std::int32_t end_constant(RaceEnd end) {
    return end == RaceEnd::decided ? KARTSTEP_END_DECIDED : static_cast<std::int32_t>(end);
}

std::int32_t held_item(Item item) {
    constexpr std::array<std::int32_t, item_names.size()> items{KARTSTEP_ITEM_NONE, KARTSTEP_ITEM_BOOST,
                                                                KARTSTEP_ITEM_OIL};
    return items[static_cast<std::size_t>(item)];
}

}  // namespace

std::optional<BotSkill> capi::skill_of(std::int32_t constant, std::string_view name) {
    constexpr std::int32_t weakest = 100;
    if (constant < weakest) {
        require_within(constant, KARTSTEP_BOT_NONE, KARTSTEP_BOT_MASTER, name);
    } else {
        require_within(constant, weakest, weakest + 100, name);
    }
    return bot_skill_from_value(constant - 1);
}

void kartstep_session::copy_race() {
    const std::optional<CurrentRace> now = view();
    if (!now) {
        return;
    }
    const CurrentRace& race = *now;
    if (std::exchange(race_, race.number) != race.number || names_.empty()) {
        game_name_ = printable(race.race.setup().game.name);
        kind_names_.clear();
        for (const ObjectKind& own : race.race.rules().kinds()) {
            kind_names_.push_back(printable(own.name));
        }
        names_.resize(race.race.kart_count());
        for (std::size_t kart = 0; kart < names_.size(); ++kart) {
            const Player& player = race.info.player(kart);
            names_[kart] = {printable(player.name), printable(player.id),
                            printable(race.race.vehicle(kart).name)};
        }
    }
    fill_standings(race.race, race.confirmed, standings_);
    pickups_present_.resize(race.race.track().data().pickups.size());
    for (std::size_t index = 0; index < pickups_present_.size(); ++index) {
        pickups_present_[index] = pickup_present(race.race, race.latest, index) ? 1 : 0;
    }
    oil_.clear();
    for (const OilSlick& slick : race.latest.slicks) {
        if (race.latest.tick < slick.dry_tick) {
            append(to_double(slick.ground), oil_);
        }
    }
}

kartstep_state kartstep_session::state() const {
    const std::optional<CurrentRace> now = view();
    if (!now) {
        return {.phase = phase()};
    }
    return {.phase = phase(),
            .time = time_at(now->race, presenter().tick()),
            .start_time = time_at(now->race, 0),
            .end_time = time_at(now->race, now->last_tick),
            .hash = hash_state(now->race, now->confirmed),
            .race = now->number,
            .kart_count = count_of(names_),
            .laps = static_cast<std::uint32_t>(now->race.setup().laps),
            .end = now->stopped && !now->confirmed.over() ? KARTSTEP_END_STOPPED
                                                          : end_constant(now->confirmed.end),
            .tick = now->latest.tick,
            .confirmed_tick = now->confirmed.tick,
            .pickup_count = count_of(pickups_present_),
            .oil_count = count_of(oil_) / 3,
            .pickups_present = pickups_present_.data(),
            .oil = oil_.data(),
            .layout = static_cast<std::int32_t>(now->race.track().data().layout)};
}

std::optional<kartstep_pose> kartstep_session::pose(std::size_t kart, std::int32_t which) const {
    require_within(which, KARTSTEP_POSE_SMOOTHED, KARTSTEP_POSE_CONFIRMED, "which");
    const std::optional<CurrentRace> now = view();
    if (!now || kart >= names_.size()) {
        return std::nullopt;
    }
    if (which != KARTSTEP_POSE_SMOOTHED) {
        return to_c(pose_of(now->race, which == KARTSTEP_POSE_LATEST ? now->latest : now->confirmed, kart));
    }
    kartstep_pose smoothed = to_c(presenter().pose(kart));
    smoothed.cuts = presenter().cuts(kart);
    return smoothed;
}

std::optional<kartstep_kart> kartstep_session::kart(std::size_t index) const {
    const std::optional<CurrentRace> now = view();
    if (!now || index >= names_.size()) {
        return std::nullopt;
    }
    const auto real = [](Fixed value) { return static_cast<float>(to_double(value)); };
    const Tuning& tuning = now->race.vehicle(index).tuning;
    const KartState& latest = now->latest.karts[index];
    const Readout dials = readout(tuning, latest.model);
    const Body& body = latest.body;
    const Fixed speed =
        (flies(tuning) ? length(at_height(body.travel, body.rise)) : length(body.travel)) * ticks_per_second;
    const Progress& confirmed = now->confirmed.karts[index].progress;
    const ByteView data = now->info.player(index).data;
    const Warnings warnings = warnings_of(now->race, latest.progress);
    const KartView hand = now->race.rules().view_of(now->race, now->latest, index);
    const Tally& tally = now->confirmed.karts[index].tally;
    const auto seat = std::ranges::find(now->karts, index);
    return kartstep_kart{
        .index = static_cast<std::uint32_t>(index),
        .name = names_[index].player.c_str(),
        .player_id = names_[index].player_id.c_str(),
        .vehicle = names_[index].vehicle.c_str(),
        .data = data.data(),
        .data_size = count_of(data),
        .model = static_cast<std::int32_t>(tuning.index()),
        .seat = seat != now->karts.end() ? static_cast<std::int32_t>(seat - now->karts.begin()) : -1,
        .speed = real(dials.speed < Fixed{} ? -speed : speed),
        .heat = real(dials.heat),
        .drift = dials.drift,
        .boosting = flag(dials.boosting),
        .spinning = flag(dials.spinning),
        .recovering = flag(latest.progress.recovery_ticks > 0),
        .material = material_under(body),
        .item = held_item(latest.item),
        .bananas = latest.bananas,
        .input_x = real(axis_share(latest.previous_input.x)),
        .input_y = real(axis_share(latest.previous_input.y)),
        .buttons = latest.previous_input.buttons,
        .distance = real(latest.progress.distance),
        .place = std::ranges::find(standings_, index, &Standing::kart)->place,
        .laps_done = confirmed.laps_done,
        .finished = flag(confirmed.finished),
        .respawns = confirmed.respawns,
        .lap_start = to_seconds(confirmed.lap_start),
        .last_lap = to_seconds(confirmed.last_lap),
        .best_lap = to_seconds(confirmed.best_lap),
        .split_count = count_of(splits(index)),
        .off_course = flag(warnings.off_course),
        .recovery_in = static_cast<float>(warnings.ticks_to_recovery) / ticks_per_second,
        .wrong_way = flag(warnings.wrong_way),
        .drafting = flag(dials.drafting),
        .shielded = flag(latest.effects.shield_ticks > 0),
        .stunned = flag(latest.effects.stun_ticks > 0),
        .slowed = flag(latest.effects.slow_ticks > 0),
        .drift_charge = static_cast<std::uint32_t>(dials.drift_charge),
        .held = kind_index(hand.item),
        .held_count = hand.item_count,
        .roulette = flag(hand.drawing),
        .aura = kind_index(hand.aura),
        .lives = hand.lives ? *hand.lives : -1,
        .team = now->race.setup().karts[index].team,
        .score = tally.score,
        .eliminated = flag(tally.eliminated()),
        .items_used = tally.items_used,
        .hits_taken = tally.hits_taken};
}

// A replay that has gone back knows times that are yet to be set.

std::span<const Microseconds> kartstep_session::lap_times(std::size_t kart) const {
    const std::optional<CurrentRace> now = view();
    if (!now || kart >= now->times.size()) {
        return {};
    }
    const std::span<const Microseconds> laps = now->times[kart].laps;
    return laps.first(std::min<std::size_t>(laps.size(), now->confirmed.karts[kart].progress.laps_done));
}

std::span<const Microseconds> kartstep_session::splits(std::size_t kart) const {
    const std::optional<CurrentRace> now = view();
    if (!now || kart >= now->times.size() || now->confirmed.tick <= now->race.setup().countdown_ticks) {
        return {};
    }
    const Microseconds clock = time_within(now->race, now->confirmed.tick, {});
    const std::vector<Microseconds>& all = now->times[kart].splits;
    return {all.begin(), std::ranges::find_if(all, [&](Microseconds split) { return split > clock; })};
}

std::optional<kartstep_kart> kartstep_session::standing(std::size_t index) const {
    return index < standings_.size() ? kart(standings_[index].kart) : std::nullopt;
}
