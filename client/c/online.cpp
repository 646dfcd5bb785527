#include "client/c/boundary.hpp"
#include "client/c/online_session.hpp"
#include "client/c/track.hpp"
#include "codec/error.hpp"
#include "content/tracks.hpp"

using namespace kartstep;
using namespace kartstep::capi;

namespace {

ClientSettings settings_from(const kartstep_online_options& options) {
    require_within(options.seats, 0, seats_max, "seats");
    const ByteView data = bytes_at(options.data, options.data_size, "data");
    const bool watches = (options.flags & KARTSTEP_ONLINE_SPECTATE) != 0;
    ClientSettings settings{.token = std::string{text_or_empty(options.token)},
                            .room = std::string{text_or_empty(options.room)},
                            .seats = static_cast<std::uint8_t>(watches ? 0 : std::max(options.seats, 1U)),
                            .name = std::string{text_or_empty(options.name)},
                            .data = {data.begin(), data.end()},
                            .vehicles = texts_of(options.vehicles, options.vehicle_count, "vehicles"),
                            .ready_automatically = (options.flags & KARTSTEP_ONLINE_READY_MANUALLY) == 0,
                            .keep_trail = true};
    settings.opens_room = (options.flags & KARTSTEP_ONLINE_OPEN_ROOM) != 0;
    settings.room_options = texts_of(options.room_options, options.room_option_count, "room_options");
    require_within(options.team, 0, teams_max, "team");
    if (options.team != 0) {
        settings.teams = {static_cast<std::uint8_t>(options.team)};
    }
    if (const std::string_view key = text_or_empty(options.server_key); !key.empty()) {
        settings.server_key = value_or_throw(parse_public_key(key), "server_key");
    }
    if (const std::string_view ticket = text_or_empty(options.ticket); !ticket.empty()) {
        settings.ticket = value_or_throw(parse_seat_ticket(ticket), "ticket");
    }
    const LoadedTrack given = options.track != nullptr ? options.track->loaded : LoadedTrack{};
    settings.find_track = [given](const Digest& hash) {
        return given.track && given.hash == hash ? given.track
                                                 : builtin_track(hash).value_or(LoadedTrack{}).track;
    };
    return settings;
}

OnlineSession& online(kartstep_session* session) {
    return required_kind<OnlineSession>(session, "online");
}

const OnlineSession& online(const kartstep_session* session) {
    return required_kind<const OnlineSession>(session, "online");
}

}  // namespace

kartstep_status kartstep_session_open_online(const kartstep_online_options* options,
                                             kartstep_session** session) {
    return guarded([&] {
        required(session, "session") = nullptr;
        const kartstep_online_options known = read_struct(options, "options");
        require_within(known.flags, 0, 2 * KARTSTEP_ONLINE_THREAD - 1, "flags");
        require_unset(known.reserved, "options");
        const std::string_view address = text_or_empty(known.address);
        if (((known.flags & KARTSTEP_ONLINE_OWN_TRANSPORT) != 0) != address.empty()) {
            throw ArgumentError{"options", "must have either an address or KARTSTEP_ONLINE_OWN_TRANSPORT"};
        }
        const bool has_thread = (known.flags & KARTSTEP_ONLINE_THREAD) != 0;
        if (has_thread && address.empty()) {
            throw ArgumentError{"flags",
                                "cannot have both KARTSTEP_ONLINE_THREAD and KARTSTEP_ONLINE_OWN_TRANSPORT"};
        }
        *session = new OnlineSession{settings_from(known), address, has_thread};
    });
}

kartstep_status kartstep_session_get_connection(const kartstep_session* session,
                                                kartstep_connection* connection) {
    return guarded([&] { return Output{connection, "connection"}.write(online(session).connection()); });
}

kartstep_status kartstep_session_get_lobby(const kartstep_session* session, kartstep_lobby* lobby) {
    return guarded([&] { return Output{lobby, "lobby"}.write_any(online(session).lobby()); });
}

kartstep_status kartstep_session_get_member(const kartstep_session* session, uint32_t index,
                                            kartstep_member* member) {
    return guarded([&] { return Output{member, "member"}.write_any(online(session).member(index)); });
}

kartstep_status kartstep_session_choose_vehicles(kartstep_session* session, const char* const* names,
                                                 uint32_t count) {
    return guarded([&] { online(session).choose_vehicles(texts_of(names, count, "names")); });
}

kartstep_status kartstep_session_set_ready(kartstep_session* session, uint32_t ready) {
    return guarded([&] { online(session).set_ready(ready != 0); });
}

kartstep_status kartstep_session_get_lobby_track(const kartstep_session* session, uint32_t index,
                                                 kartstep_lobby_track* track) {
    return guarded([&] { return Output{track, "track"}.write_any(online(session).lobby_track(index)); });
}

kartstep_status kartstep_session_choose_teams(kartstep_session* session, const uint8_t* teams,
                                              uint32_t count) {
    return guarded([&] { online(session).choose_teams(bytes_at(teams, count, "teams")); });
}

kartstep_status kartstep_session_vote(kartstep_session* session, uint32_t track) {
    return guarded([&] { online(session).vote(track); });
}

kartstep_status kartstep_session_start_race(kartstep_session* session) {
    return guarded([&] { online(session).start_race(); });
}

kartstep_status kartstep_session_end_race(kartstep_session* session) {
    return guarded([&] { online(session).end_race(); });
}

kartstep_status kartstep_session_get_cup(const kartstep_session* session, kartstep_cup* cup) {
    return guarded([&] { return Output{cup, "cup"}.write_any(online(session).cup()); });
}

kartstep_status kartstep_session_get_cup_kart(const kartstep_session* session, uint32_t index,
                                              kartstep_cup_standing* standing) {
    return guarded([&] { return Output{standing, "standing"}.write_any(online(session).cup_kart(index)); });
}

kartstep_status kartstep_session_get_cup_team(const kartstep_session* session, uint32_t index,
                                              kartstep_cup_standing* standing) {
    return guarded([&] { return Output{standing, "standing"}.write_any(online(session).cup_team(index)); });
}

kartstep_status kartstep_session_send_message(kartstep_session* session, const void* bytes,
                                              uint32_t byte_count) {
    return guarded([&] {
        require_within(byte_count, 0, game_message_bytes_max, "byte_count");
        online(session).send_message(bytes_at(bytes, byte_count, "bytes"));
    });
}

kartstep_status kartstep_session_leave(kartstep_session* session) {
    return guarded([&] { online(session).leave(); });
}

kartstep_status kartstep_session_get_network(const kartstep_session* session, kartstep_network* network) {
    return guarded([&] { return Output{network, "network"}.write(online(session).network()); });
}

kartstep_status kartstep_session_impair(kartstep_session* session, float delay, float jitter, float loss) {
    return guarded([&] {
        const auto duration = [](double seconds, std::string_view name) {
            require_within(seconds, 0, 5, name);
            return std::chrono::round<Duration>(std::chrono::duration<double>{seconds});
        };
        require_within(loss, 0, 1, "loss");
        online(session).impair({.delay = duration(delay, "delay"),
                                .jitter = duration(jitter, "jitter"),
                                .loss_ppm = static_cast<int>(std::lround(loss * 1e6))});
    });
}

kartstep_status kartstep_session_put_datagram(kartstep_session* session, const void* bytes,
                                              uint32_t byte_count) {
    return guarded([&] { online(session).callers_transport().put(bytes_at(bytes, byte_count, "bytes")); });
}

kartstep_status kartstep_session_take_datagram(kartstep_session* session, void* buffer, uint32_t capacity,
                                               uint32_t* byte_count) {
    return guarded([&] {
        std::uint8_t& first = required(static_cast<std::uint8_t*>(buffer), "buffer");
        std::uint32_t& count = required(byte_count, "byte_count");
        if (capacity < datagram_bytes_max) {
            throw ArgumentError{"capacity", "is under KARTSTEP_DATAGRAM_BYTES_MAX"};
        }
        const std::optional<Bytes> datagram = online(session).callers_transport().take();
        if (!datagram) {
            return KARTSTEP_NONE;
        }
        std::ranges::copy(*datagram, &first);
        count = count_of(*datagram);
        return KARTSTEP_OK;
    });
}
