#include "client/play/game_session.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <utility>

#include "client/play/text.hpp"

namespace kartstep::play {
namespace {

const char* null_if_empty(const std::string& text) {
    return text.empty() ? nullptr : text.c_str();
}

std::vector<const char*> c_strings(const std::vector<std::string>& texts) {
    std::vector<const char*> pointers(texts.size());
    std::ranges::transform(texts, pointers.begin(), [](const std::string& text) { return text.c_str(); });
    return pointers;
}

/// Against bots, or alone under the rules of a ghost's race.
SessionHandle open_offline(const Plan& plan, const kartstep_session* ghost) {
    const TrackHandle track = ghost ? nullptr : open<TrackHandle>(kartstep_track_open, plan.track.c_str());
    std::vector<std::string> names = plan.vehicles;
    std::deque<kartstep_baked> files;
    std::vector<const kartstep_baked*> own_vehicles;
    for (std::size_t index = 0; index < names.size(); ++index) {
        if (names[index].ends_with(".ksvehicle")) {
            names[index] = std::filesystem::path{names[index]}.stem().string();
            own_vehicles.push_back(&files.emplace_back(kartstep_baked{.size = sizeof(kartstep_baked),
                                                                      .path = plan.vehicles[index].c_str(),
                                                                      .name = names[index].c_str()}));
        }
    }
    const std::vector<const char*> vehicles = c_strings(names);
    const kartstep_baked own_game{.size = sizeof own_game, .path = plan.game.c_str()};
    const bool is_baked = plan.game.ends_with(".ksgame");
    std::vector<std::string> settings;
    if (!is_baked) {
        settings.push_back("game=" + plan.game);
    }
    if (plan.teams) {
        settings.push_back(fmt::format("teams={}", *plan.teams));
    }
    const std::vector<const char*> race_options = c_strings(settings);
    kartstep_offline_options options{
        .size = sizeof options,
        .rules_of = ghost,
        .name = plan.name.c_str(),
        .vehicles = vehicles.data(),
        .vehicle_count = static_cast<std::uint32_t>(vehicles.size()),
        .karts = 1,
    };
    if (ghost == nullptr) {
        options.flags = (plan.spectate ? std::uint32_t{KARTSTEP_OFFLINE_SPECTATE} : 0) |
                        (plan.no_contacts ? std::uint32_t{KARTSTEP_OFFLINE_NO_CONTACTS} : 0);
        options.seed = plan.seed;
        options.track = track.get();
        options.bots = plan.bots.data();
        options.bot_count = static_cast<std::uint32_t>(plan.bots.size());
        options.karts = static_cast<std::uint32_t>(plan.karts);
        options.laps = static_cast<std::uint32_t>(plan.laps);
        options.options = race_options.data();
        options.option_count = static_cast<std::uint32_t>(race_options.size());
        options.own_vehicles = own_vehicles.data();
        options.own_vehicle_count = static_cast<std::uint32_t>(own_vehicles.size());
        options.own_game = is_baked ? &own_game : nullptr;
    }
    return open<SessionHandle>(kartstep_session_open_offline, &options);
}

SessionHandle open_online(const Plan& plan) {
    const std::vector<const char*> vehicles = c_strings(plan.vehicles);
    const std::vector<const char*> room_options = c_strings(plan.room_options);
    const kartstep_online_options options{
        .size = sizeof options,
        .flags = std::uint32_t{KARTSTEP_ONLINE_THREAD} |
                 (plan.spectate ? std::uint32_t{KARTSTEP_ONLINE_SPECTATE} : 0) |
                 (plan.opens_room ? std::uint32_t{KARTSTEP_ONLINE_OPEN_ROOM} : 0) |
                 (plan.ready ? 0 : std::uint32_t{KARTSTEP_ONLINE_READY_MANUALLY}),
        .address = plan.server.c_str(),
        .token = null_if_empty(plan.token),
        .server_key = null_if_empty(plan.server_key),
        .room = plan.opens_room ? nullptr : null_if_empty(plan.room),
        .name = plan.name.c_str(),
        .vehicles = vehicles.data(),
        .vehicle_count = plan.spectate ? 0 : static_cast<std::uint32_t>(vehicles.size()),
        .room_options = room_options.data(),
        .room_option_count = plan.opens_room ? static_cast<std::uint32_t>(room_options.size()) : 0,
        .team = plan.spectate ? 0 : plan.team,
    };
    return open<SessionHandle>(kartstep_session_open_online, &options);
}

SessionHandle open_replay(const Plan& plan) {
    const kartstep_replay_source source{.size = sizeof source, .path = plan.replay.c_str()};
    return open<SessionHandle>(kartstep_session_open_replay, &source);
}

kartstep_state state_of(const kartstep_session* session) {
    return get<kartstep_state>(kartstep_session_get_state, session).value();
}

Racer racer_of(const kartstep_session* session, std::uint32_t index) {
    return {get<kartstep_kart>(kartstep_session_get_kart, session, index).value(),
            get<kartstep_pose>(kartstep_session_get_pose, session, index, KARTSTEP_POSE_SMOOTHED).value()};
}

std::string stray_text(const kartstep_event& desync) {
    return fmt::format("by tick {}, its inputs do not give the race that it recorded", desync.tick);
}

void require_kart(const Plan& plan, std::uint32_t kart_count) {
    if (plan.kart && *plan.kart >= kart_count) {
        throw std::runtime_error{
            fmt::format("there is no kart {}: the race has karts 0 to {}", *plan.kart, kart_count - 1)};
    }
}

}  // namespace

GameSession::GameSession(Plan plan) : plan_{std::move(plan)} {
    if (plan_.mode == Mode::race) {
        handle_ = open_offline(plan_, nullptr);
    } else if (plan_.mode == Mode::ghost) {
        open_ghost();
    } else if (plan_.mode == Mode::watch) {
        handle_ = open_replay(plan_);
    } else {
        handle_ = open_online(plan_);
        impair(plan_.impairment);
    }
    if (plan_.mode == Mode::race || plan_.mode == Mode::watch) {
        require_kart(plan_, state_of(handle()).kart_count);
    }
    if (plan_.mode != Mode::watch && !plan_.spectate) {
        check(kartstep_session_set_bot(handle(), 0, plan_.autopilot));
    }
    followed_ = plan_.kart.value_or(0);
    read();
}

GameSession::~GameSession() {
    if (is_online()) {
        kartstep_session_leave(handle());
    }
}

void GameSession::open_ghost() {
    ghost_handle_ = open_replay(plan_);
    kartstep_session* const replay = ghost_handle_.get();
    const kartstep_state opened = state_of(replay);
    require_kart(plan_, opened.kart_count);
    check(kartstep_session_seek(replay, opened.end_time));
    while (const auto event = get<kartstep_event>(kartstep_session_poll_event, replay)) {
        if (event->kind == KARTSTEP_EVENT_DESYNCED) {
            throw std::runtime_error{fmt::format("{}: {}", plan_.replay, stray_text(*event))};
        }
    }
    const std::uint32_t winner = get<kartstep_kart>(kartstep_session_get_standing, replay, 0U).value().index;
    ghost_ = racer_of(replay, plan_.kart.value_or(winner));
    if (ghost_->kart.finished != 0) {
        ghost_time_ = ghost_->kart.lap_start;
    }
    Plan alone = plan_;
    if (alone.vehicles.empty()) {
        alone.vehicles = {ghost_->kart.vehicle};
    }
    handle_ = open_offline(alone, replay);
}

void GameSession::update(double seconds, bool is_held) {
    const bool is_still = is_held || playback.paused || playback.is_scrubbing;
    check(kartstep_session_update(handle(), is_still ? 0 : seconds * playback.speed));
    age_ += seconds;
    const kartstep_state before = state_;
    read();
    read_events();
    if (state_.phase != before.phase || state_.confirmed_tick != before.confirmed_tick) {
        confirmed_at_ = age_;
    }
    if (is_online()) {
        sample_network(seconds);
    }
}

void GameSession::seek(double time) {
    check(kartstep_session_seek(handle(), std::clamp(time, state_.start_time, state_.end_time)));
    ++cuts_;
    read();
    incidents_ = {};
}

void GameSession::step(int ticks) {
    // Ticks. Rounding must not leave the clock just short of the one that is wanted.
    constexpr double beyond = 0.001;
    playback.paused = true;
    seek(state_.start_time + (state_.tick + beyond + ticks) * tick_seconds);
}

void GameSession::read() {
    state_ = state_of(handle());
    racers_.clear();
    own_.reset();
    for (std::uint32_t index = 0; index < state_.kart_count; ++index) {
        racers_.push_back(racer_of(handle(), index));
        if (racers_.back().kart.seat == 0) {
            own_ = index;
        }
    }
    if (racers_.empty()) {
        return;
    }
    followed_ = own_.value_or(std::min(followed_, racers_.size() - 1));
    read_game();
    const kartstep_kart& kart = followed().kart;
    if (ghost_) {
        check(kartstep_session_seek(ghost_handle_.get(), state_.time));
        ghost_ = racer_of(ghost_handle_.get(), ghost_->kart.index);
        // Distances are as of the latest tick, so the time must be too, or the gap would flicker.
        const double tick_time = state_.start_time + state_.tick * tick_seconds;
        if (state_.time > 0 && !is_in_arena()) {
            gap_.add(tick_time, kart.distance, ghost_->kart.distance);
        }
    }
}

void GameSession::read_game() {
    game_ = get<kartstep_game>(kartstep_session_get_game, handle()).value();
    kinds_ = get_all<kartstep_kind>(kartstep_session_get_kind, handle());
    const auto before =
        std::exchange(objects_, get_all<kartstep_object>(kartstep_session_get_object, handle()));
    incidents_.advance(state_.time, before, objects_);
    const bool is_out = is_driving() && followed().kart.eliminated != 0;
    out_since_ = is_out ? std::optional{out_since_.value_or(state_.time)} : std::nullopt;
}

const kartstep_kind* GameSession::kind(std::int32_t index) const {
    return index >= 0 && index < std::ssize(kinds_) ? &kinds_[static_cast<std::size_t>(index)] : nullptr;
}

const kartstep_kart* GameSession::kart(std::int32_t index) const {
    return index >= 0 && index < std::ssize(racers_) ? &racers_[static_cast<std::size_t>(index)].kart
                                                     : nullptr;
}

std::int64_t GameSession::team_score(std::uint32_t team) const {
    std::int64_t score = 0;
    check(kartstep_session_get_team_score(handle(), team, &score));
    return score;
}

std::optional<Threat> GameSession::threat() const {
    std::optional<Threat> nearest;
    const float* const own = followed().pose.position;
    for (const kartstep_object& object : objects_) {
        const float* const at = object.position;
        const float metres = std::hypot(at[0] - own[0], at[1] - own[1], at[2] - own[2]);
        if (kart(object.target) == &followed().kart && (!nearest || metres < nearest->metres)) {
            nearest = Threat{object.kind, metres};
        }
    }
    return nearest;
}

void GameSession::read_events() {
    while (const auto event = get<kartstep_event>(kartstep_session_poll_event, handle())) {
        if (event->kind == KARTSTEP_EVENT_CHOICE_REFUSED || event->kind == KARTSTEP_EVENT_RACE_ENDED) {
            server_remark_ = event->data;
        } else if (event->kind == KARTSTEP_EVENT_DESYNCED && plan_.mode == Mode::watch) {
            replay_warning_ = "This replay is not true: " + stray_text(*event);
        } else if (event->kind == KARTSTEP_EVENT_RACE_LOADED) {
            server_remark_.clear();
            incidents_ = {};
        } else {
            incidents_.hear(*event, state_);
        }
    }
}

void GameSession::sample_network(double seconds) {
    const auto now = get<kartstep_network>(kartstep_session_get_network, handle());
    if (!now || state_.phase == KARTSTEP_PHASE_CLOSED) {
        return;
    }
    unsampled_seconds_ += seconds;
    while (unsampled_seconds_ >= tick_seconds) {
        unsampled_seconds_ -= tick_seconds;
        network_samples_.push_back(*now);
        if (network_samples_.size() > network_samples_max) {
            network_samples_.pop_front();
        }
    }
}

void GameSession::follow(std::size_t kart) {
    if (!is_driving() && kart < racers_.size()) {
        followed_ = kart;
    }
}

void GameSession::follow_by_place(int places) {
    const std::vector<kartstep_kart> order = standings();
    const auto count = std::ssize(order);
    if (count > 0) {
        const auto now =
            std::ranges::find(order, followed().kart.index, &kartstep_kart::index) - order.begin();
        follow(order[static_cast<std::size_t>(((now + places) % count + count) % count)].index);
    }
}

void GameSession::impair(Impairment impairment) {
    plan_.impairment = impairment;
    check(kartstep_session_impair(handle(), static_cast<float>(impairment.round_trip_ms) / 2000,
                                  static_cast<float>(impairment.jitter_ms) / 1000,
                                  impairment.loss_percent / 100));
}

void GameSession::set_ready(bool is_ready) const {
    check(kartstep_session_set_ready(handle(), is_ready ? 1 : 0));
}

void GameSession::note_refusal(kartstep_status status) {
    server_remark_ = status < 0 ? kartstep_last_error() : "";
}

void GameSession::choose_vehicle(const char* name) {
    note_refusal(kartstep_session_choose_vehicles(handle(), &name, 1));
}

void GameSession::choose_team(std::uint8_t team) {
    note_refusal(kartstep_session_choose_teams(handle(), &team, 1));
}

void GameSession::vote(std::uint32_t track) {
    note_refusal(kartstep_session_vote(handle(), track));
}

void GameSession::start_race() {
    note_refusal(kartstep_session_start_race(handle()));
}

void GameSession::end_race() {
    note_refusal(kartstep_session_end_race(handle()));
}

bool GameSession::has_results() const {
    constexpr double out_call_seconds = 2.5;
    return state_.end != KARTSTEP_END_NONE || (is_driving() && followed().kart.finished != 0) ||
           (out_since_ && state_.time - *out_since_ > out_call_seconds);
}

std::vector<kartstep_kart> GameSession::standings() const {
    return get_all<kartstep_kart>(kartstep_session_get_standing, handle());
}

std::vector<double> GameSession::splits() const {
    const kartstep_kart& kart = followed().kart;
    std::vector<double> times(kart.split_count);
    for (std::uint32_t index = 0; index < kart.split_count; ++index) {
        check(kartstep_session_get_split(handle(), kart.index, index, &times[index]));
    }
    return times;
}

std::optional<double> GameSession::ghost_gap() const {
    if (ghost_time_ && followed().kart.finished != 0) {
        return followed().kart.lap_start - *ghost_time_;
    }
    return gap_.seconds();
}

kartstep_connection GameSession::connection() const {
    return get<kartstep_connection>(kartstep_session_get_connection, handle()).value();
}

bool GameSession::is_stalled() const {
    constexpr double patience_seconds = 1.5;
    return is_online() && state_.phase == KARTSTEP_PHASE_RACING && age_ - confirmed_at_ > patience_seconds;
}

std::string GameSession::failure() const {
    if (state_.phase != KARTSTEP_PHASE_CLOSED) {
        return {};
    }
    const kartstep_connection closed = connection();
    if (state_.end != KARTSTEP_END_NONE && closed.close_reason == std::string_view{"done"}) {
        return {};
    }
    return fmt::format("{}: {} ({})", plan_.server, closed.close_text, closed.close_reason);
}

std::optional<kartstep_member> GameSession::own_member() const {
    for (const kartstep_member& member : get_all<kartstep_member>(kartstep_session_get_member, handle())) {
        if (member.local != 0) {
            return member;
        }
    }
    return std::nullopt;
}

std::string GameSession::driver_name(const kartstep_kart& kart) const {
    const auto shown = [](const kartstep_kart& of) { return one_line(of.name, 16); };
    std::string name = shown(kart);
    const auto bearers =
        std::ranges::count(racers_, name, [&](const Racer& racer) { return shown(racer.kart); });
    if (name.empty() || bearers > 1) {
        return fmt::format("{} {}", name.empty() ? "kart" : name, kart.index);
    }
    return name;
}

}  // namespace kartstep::play
