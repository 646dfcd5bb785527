#include <fmt/core.h>

#include <numeric>

#include "client/c/boundary.hpp"
#include "client/c/local_session.hpp"
#include "client/c/track.hpp"
#include "codec/error.hpp"
#include "codec/files.hpp"
#include "content/tracks.hpp"
#include "content/vehicles.hpp"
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
    std::vector<BotSkill> bots;  ///< For the karts after the seats'.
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
        const RaceView race = race_view();
        Row row;
        for (std::size_t kart = 0; kart < plan_.race.kart_count(); ++kart) {
            const bool seated = kart < plan_.seats;
            row.inputs[kart] =
                seated ? seat_input(race, kart) : bot_input(race, kart, plan_.bots[kart - plan_.seats]);
            row.sources[kart] = seated && !seats[kart].bot ? InputSource::player : InputSource::bot;
        }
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

/// All but the vehicles and the karts.
Setup rules_from(const kartstep_offline_options& options, const LoadedTrack& track) {
    constexpr std::uint32_t seconds_max = time_limit_ticks_max / ticks_per_second;
    require_within(options.laps, 0, laps_max, "laps");
    require_within(options.time_limit_s, 0, seconds_max, "time_limit_s");
    require_within(options.finish_window_s, 0, seconds_max, "finish_window_s");
    const auto has = [&](std::uint32_t bit) { return (options.flags & bit) != 0; };
    const int laps = options.laps != 0 ? static_cast<int>(options.laps) : Setup{}.laps;
    return {.track_hash = track.hash,
            .seed = options.seed,
            .laps = laps,
            .time_limit_ticks = options.time_limit_s != 0
                                    ? options.time_limit_s * ticks_per_second
                                    : default_time_limit_ticks(track.track->driveline().lap_length(), laps),
            .finish_window_ticks = options.finish_window_s * ticks_per_second,
            .cheats = {has(KARTSTEP_OFFLINE_VITAMIN_B), has(KARTSTEP_OFFLINE_BOGUS_BANANAS)},
            .kart_contacts = !has(KARTSTEP_OFFLINE_NO_CONTACTS),
            .pickups = {!has(KARTSTEP_OFFLINE_NO_BANANAS), !has(KARTSTEP_OFFLINE_NO_BOOSTS),
                        !has(KARTSTEP_OFFLINE_NO_OIL)}};
}

/// Unless the rules are `borrowed`, a built-in vehicle joins those that they allow.
std::uint8_t vehicle_index(Setup& setup, const std::string& name, bool borrowed) {
    const auto index = std::ranges::find(setup.vehicles, name, &Vehicle::name) - setup.vehicles.begin();
    if (index == std::ssize(setup.vehicles)) {
        std::optional<Vehicle> vehicle = borrowed ? std::nullopt : builtin_vehicle(name);
        if (!vehicle) {
            throw InputError{name, borrowed ? "the other race's rules do not allow this vehicle"
                                            : "there is no such built-in vehicle"};
        }
        setup.vehicles.push_back(*std::move(vehicle));
    }
    return static_cast<std::uint8_t>(index);
}

void fill_grid(Setup& setup, const kartstep_offline_options& options, std::size_t karts) {
    const bool borrowed = options.rules_of != nullptr;
    std::vector<std::uint8_t> deck;
    for (const std::string& name : texts_of(options.vehicles, options.vehicle_count, "vehicles")) {
        deck.push_back(vehicle_index(setup, name, borrowed));
    }
    if (deck.empty() && borrowed) {
        std::ranges::transform(setup.karts, std::back_inserter(deck), &Entrant::vehicle);
    } else if (deck.empty()) {
        deck.push_back(vehicle_index(setup, std::string{default_vehicle_name}, false));
    }
    setup.karts.clear();
    for (std::size_t kart = 0; kart < karts; ++kart) {
        setup.karts.push_back({deck[kart % deck.size()], static_cast<std::uint8_t>(kart)});
    }
}

void fill_seats(OfflinePlan& plan, const kartstep_offline_options& options) {
    const std::size_t karts = plan.race.kart_count();
    require_within(options.seats, 0, static_cast<double>(std::min(seats_max, karts)), "seats");
    plan.seats = (options.flags & KARTSTEP_OFFLINE_SPECTATE) != 0 ? 0 : std::max(options.seats, 1U);
    const std::string name{text_or_empty(options.name)};
    if (name.size() > player_name_bytes_max) {
        throw InputError{fmt::format("a name may have at most {} bytes", player_name_bytes_max)};
    }
    plan.occasion.info.players.assign(plan.seats, {.name = name});

    std::vector<BotSkill> deck;
    for (const std::int32_t skill : array_of(options.bots, options.bot_count, "bots")) {
        deck.push_back(skill_of(skill, "a skill in bots").value_or(BotSkill::expert));
    }
    for (std::size_t bot = 0; bot < karts - plan.seats; ++bot) {
        const BotSkill skill =
            plan.bots.emplace_back(deck.empty() ? BotSkill::expert : deck[bot % deck.size()]);
        plan.occasion.info.players.push_back({.name = bot_name(skill)});
    }
}

OfflinePlan plan_from(const kartstep_offline_options& options) {
    constexpr std::size_t usual_karts = 8;
    require_within(options.flags, 0, 2 * KARTSTEP_OFFLINE_BOGUS_BANANAS - 1, "flags");
    require_unset(options.reserved, "options");
    require_within(options.karts, 0, karts_max, "karts");
    const std::optional<RaceView> other =
        options.rules_of != nullptr ? options.rules_of->view() : std::nullopt;
    if (options.rules_of != nullptr && !other) {
        throw StateError{"the session in rules_of has no race yet"};
    }
    const LoadedTrack track = other ? LoadedTrack{other->race.shared_track(), other->race.setup().track_hash}
                              : options.track != nullptr ? options.track->loaded
                                                         : builtin_track(default_track_name).value();
    Setup setup = other ? other->race.setup() : rules_from(options, track);
    fill_grid(setup, options,
              options.karts != 0 ? options.karts : std::min(usual_karts, track.track->data().grid.size()));
    OfflinePlan plan{
        .race = value_or_throw(Race::create(std::move(setup), track.track), "the race"),
        .occasion = {.started_at = std::chrono::milliseconds{real_wall_time().time_since_epoch()}.count(),
                     .seed_is_fixed = other && other->seed_is_fixed}};
    fill_seats(plan, options);
    return plan;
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
