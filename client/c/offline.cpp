#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "client/c/boundary.hpp"
#include "client/c/local_session.hpp"
#include "client/c/track.hpp"
#include "codec/error.hpp"
#include "content/tracks.hpp"
#include "local/race_plan.hpp"
#include "net/time.hpp"
#include "race/step.hpp"
#include "replay/replay_file.hpp"
#include "replay/writer.hpp"

using namespace kartstep;
using namespace kartstep::capi;

namespace {

/// What a `kartstep_offline_options` comes to.
struct OfflinePlan {
    Race race;
    Occasion occasion;
    std::size_t seats = 0;
    std::vector<BotSkill> bots;  ///< For each kart.
};

class OfflineSession final : public LocalSession {
public:
    explicit OfflineSession(OfflinePlan plan)
        : plan_{std::move(plan)}, karts_(plan_.seats), state_{initial_state(plan_.race)} {
        std::iota(karts_.begin(), karts_.end(), std::uint8_t{0});
        start(race_view());
    }

    [[nodiscard]] std::optional<RaceView> view() const override { return race_view(); }

    /// It lasts until the next call.
    [[nodiscard]] ByteView encode_replay() {
        const Race& race = plan_.race;
        const bool known = builtin_track(race.setup().track_hash).has_value();
        ReplayWriter writer{race, plan_.occasion, known ? TrackStorage::by_hash : TrackStorage::embedded};
        RaceState state = initial_state(race);
        for (Events events; const Row& row : rows_) {
            step(race, state, row, events);
            writer.add(row, state);
        }
        writer.finish(state, "it was saved before its end");
        replay_ = writer.take();
        return replay_;
    }

private:
    [[nodiscard]] RaceView race_view() const {
        const Setup& setup = plan_.race.setup();
        return {.number = 1,
                .race = plan_.race,
                .info = plan_.occasion.info,
                .karts = karts_,
                .latest = state_,
                .confirmed = state_,
                .trail = trail_,
                .last_tick = setup.countdown_ticks + setup.time_limit_ticks,
                .stopped = false,
                .seed_is_fixed = plan_.occasion.seed_is_fixed};
    }

    const Events& advance() override {
        const Row row = filler.fill(plan_.race, state_, [&](std::size_t kart) {
            return kart < plan_.seats ? read_seat(kart) : Control::bot(plan_.bots[kart]);
        });
        rows_.push_back(row);
        step(plan_.race, state_, row, events_);
        trail_.record(plan_.race, state_);
        return events_;
    }

    OfflinePlan plan_;
    std::vector<std::uint8_t> karts_;
    RaceState state_;
    PoseTrail trail_{plan_.race, state_};
    Events events_;
    std::vector<Row> rows_;
    Bytes replay_;
};

/// The track and the vehicles of another race. All its vehicles stay allowed, so that the rules are the same.
class BorrowedContent final : public Content {
public:
    explicit BorrowedContent(const Race& race) : race_{&race} {}

    [[nodiscard]] LoadedTrack track(const RaceRules& /*rules*/,
                                    std::vector<std::string>& /*warnings*/) const override {
        return {race_->shared_track(), race_->setup().track_hash};
    }

    [[nodiscard]] VehicleSet vehicles(std::span<const std::string> names) const override {
        VehicleSet set = vehicles_of(race_->setup());
        if (!names.empty()) {
            set.order.clear();
        }
        for (const std::string& name : names) {
            const auto vehicle = std::ranges::find(set.vehicles, name, &Vehicle::name);
            if (vehicle == set.vehicles.end()) {
                throw InputError{name, "the other race's rules do not allow this vehicle"};
            }
            set.order.push_back(static_cast<std::size_t>(vehicle - set.vehicles.begin()));
        }
        return set;
    }

private:
    const Race* race_;
};

/// A field that is 0 leaves its option as it is.
void set_from_field(RaceRules& rules, std::string_view key, std::uint32_t value) {
    try {
        if (value != 0) {
            race_option(key).set(rules, std::uint64_t{value});
        }
    } catch (const OptionError& error) {
        throw ArgumentError{key, error.cause()};
    }
}

/// From the fields that `rules_of` stands in for.
RaceRules own_rules(const kartstep_offline_options& options) {
    const auto has = [&](std::uint32_t bit) { return (options.flags & bit) != 0; };
    RaceRules rules{.seed = options.seed,
                    .kart_contacts = !has(KARTSTEP_OFFLINE_NO_CONTACTS),
                    .pickups = {!has(KARTSTEP_OFFLINE_NO_BANANAS), !has(KARTSTEP_OFFLINE_NO_BOOSTS),
                                !has(KARTSTEP_OFFLINE_NO_OIL)},
                    .cheats = {has(KARTSTEP_OFFLINE_VITAMIN_B), has(KARTSTEP_OFFLINE_BOGUS_BANANAS)}};
    set_from_field(rules, "laps", options.laps);
    set_from_field(rules, "time_limit_s", options.time_limit_s);
    set_from_field(rules, "finish_window_s", options.finish_window_s);
    return rules;
}

RaceRules rules_from(const kartstep_offline_options& options, const std::optional<RaceView>& other) {
    RaceRules rules = other ? rules_of(other->race.setup()) : own_rules(options);
    rules.karts.reset();
    set_from_field(rules, "karts", options.karts);
    rules.vehicles = texts_of(options.vehicles, options.vehicle_count, "vehicles");
    for (const std::int32_t skill : array_of(options.bots, options.bot_count, "bots")) {
        rules.bots.push_back(skill_of(skill, "a skill in bots").value_or(BotSkill::expert));
    }
    std::map<std::string, std::vector<std::string>> typed;
    for (const std::string& text : texts_of(options.options, options.option_count, "options")) {
        const std::size_t equals = text.find('=');
        if (equals == std::string::npos) {
            throw InputError{text, "an option must have the form KEY=VALUE"};
        }
        typed[text.substr(0, equals)].push_back(text.substr(equals + 1));
    }
    for (const auto& [key, values] : typed) {
        const RaceOption& option = race_option(key);
        option.set(rules, option.parse(values));
    }
    return rules;
}

OfflinePlan plan_from(const kartstep_offline_options& options) {
    require_within(options.flags, 0, 2 * KARTSTEP_OFFLINE_BOGUS_BANANAS - 1, "flags");
    require_unset(options.reserved, "options");
    require_unset(options.reserved_2, "options");
    const std::optional<RaceView> other =
        options.rules_of != nullptr ? options.rules_of->view() : std::nullopt;
    if (options.rules_of != nullptr && !other) {
        throw StateError{"the session in rules_of has no race yet"};
    }
    const RaceRules rules = rules_from(options, other);
    RacePlan plan = other ? make_race(rules, BorrowedContent{other->race})
                          : make_race(rules, options.track != nullptr ? LoadedContent{options.track->loaded}
                                                                      : LoadedContent{});

    require_within(options.seats, 0, static_cast<double>(std::min(seats_max, plan.bots.size())), "seats");
    const std::size_t seats =
        (options.flags & KARTSTEP_OFFLINE_SPECTATE) != 0 ? 0 : std::max(options.seats, 1U);
    const std::string name{text_or_empty(options.name)};
    if (name.size() > player_name_bytes_max) {
        throw InputError{fmt::format("a name may have at most {} bytes", player_name_bytes_max)};
    }
    // Here the first bot goes to the first kart without a seat.
    std::ranges::rotate(plan.bots, plan.bots.end() - static_cast<std::ptrdiff_t>(seats));
    RaceInfo info = players_of(plan.bots);
    std::fill_n(info.players.begin(), seats, Player{.name = name});
    return {.race = std::move(plan.race),
            .occasion = {.info = std::move(info),
                         .started_at = std::chrono::milliseconds{real_wall_time().time_since_epoch()}.count(),
                         .seed_is_fixed = other && other->seed_is_fixed},
            .seats = seats,
            .bots = std::move(plan.bots)};
}

OfflineSession& offline(kartstep_session* session) {
    return required_kind<OfflineSession>(session, "an offline race");
}

}  // namespace

kartstep_status kartstep_session_open_offline(const kartstep_offline_options* options,
                                              kartstep_session** session) {
    return guarded([&] {
        required(session, "session") = nullptr;
        *session = new OfflineSession{plan_from(read_struct(options, "options"))};
    });
}

kartstep_status kartstep_session_encode_replay(kartstep_session* session, const void** bytes,
                                               uint32_t* byte_count) {
    return guarded([&] {
        const void*& first = required(bytes, "bytes");
        std::uint32_t& count = required(byte_count, "byte_count");
        const ByteView file = offline(session).encode_replay();
        first = file.data();
        count = count_of(file);
    });
}

kartstep_status kartstep_session_save_replay(kartstep_session* session, const char* path) {
    return guarded(
        [&] { write_output(path_of(path, "path"), replay_file, offline(session).encode_replay()); });
}
