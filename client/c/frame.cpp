// The functions that every kind of session has.

#include <span>
#include "client/c/boundary.hpp"
#include "client/c/session.hpp"
#include "client/c/track.hpp"
#include "codec/to_seconds.hpp"

using namespace kartstep;
using namespace kartstep::capi;

namespace {

kartstep_session& session_with(kartstep_session* session, std::uint32_t seat) {
    require_within(seat, 0, seats_max - 1, "seat");
    return required(session, "session");
}

std::int8_t axis_of(float share, std::string_view name) {
    if (std::isnan(share)) {
        throw ArgumentError{name, "is not a number"};
    }
    return static_cast<std::int8_t>(std::lround(std::clamp<double>(share, -1, 1) * Input::axis_max));
}

kartstep_status write_seconds(std::span<const Microseconds> times, std::size_t index, double* seconds) {
    double& output = required(seconds, "seconds");
    if (index >= times.size()) {
        return KARTSTEP_NONE;
    }
    output = to_seconds(times[index]);
    return KARTSTEP_OK;
}

}  // namespace

void kartstep_session_free(kartstep_session* session) {
    delete session;
}

kartstep_status kartstep_session_set_input(kartstep_session* session, uint32_t seat, float x, float y,
                                           uint32_t buttons) {
    return guarded([&] {
        constexpr std::uint32_t defined = (2 * KARTSTEP_BUTTON_RECOVER - 1) | 0xff * KARTSTEP_BUTTON_GAME;
        if ((buttons & ~defined) != 0) {
            throw ArgumentError{"buttons", "has a bit that is no button's"};
        }
        session_with(session, seat)
            .set_input(seat, {axis_of(x, "x"), axis_of(y, "y"), static_cast<std::uint16_t>(buttons)});
    });
}

kartstep_status kartstep_session_set_bot(kartstep_session* session, uint32_t seat, int32_t skill) {
    return guarded([&] {
        const std::optional<BotSkill> bot = skill_of(skill, "skill");
        session_with(session, seat).set_bot(seat, bot);
    });
}

kartstep_status kartstep_session_update(kartstep_session* session, double seconds) {
    return guarded([&] {
        require_within(seconds, 0, 3600, "seconds");
        required(session, "session").update(seconds);
    });
}

kartstep_status kartstep_session_get_state(const kartstep_session* session, kartstep_state* state) {
    return guarded([&] { return Output{state, "state"}.write(required(session, "session").state()); });
}

kartstep_status kartstep_session_get_track(const kartstep_session* session, kartstep_track** track) {
    return guarded([&] {
        required(track, "track") = nullptr;
        const std::optional<CurrentRace> now = required(session, "session").view();
        if (!now) {
            return KARTSTEP_NONE;
        }
        *track = new kartstep_track{{now->race.shared_track(), now->race.setup().track_hash}};
        return KARTSTEP_OK;
    });
}

kartstep_status kartstep_session_get_pose(const kartstep_session* session, uint32_t kart, int32_t which,
                                          kartstep_pose* pose) {
    return guarded(
        [&] { return Output{pose, "pose"}.write_any(required(session, "session").pose(kart, which)); });
}

kartstep_status kartstep_session_get_kart(const kartstep_session* session, uint32_t index,
                                          kartstep_kart* kart) {
    return guarded([&] { return Output{kart, "kart"}.write_any(required(session, "session").kart(index)); });
}

kartstep_status kartstep_session_get_standing(const kartstep_session* session, uint32_t index,
                                              kartstep_kart* kart) {
    return guarded(
        [&] { return Output{kart, "kart"}.write_any(required(session, "session").standing(index)); });
}

kartstep_status kartstep_session_get_lap_time(const kartstep_session* session, uint32_t kart, uint32_t index,
                                              double* seconds) {
    return guarded(
        [&] { return write_seconds(required(session, "session").lap_times(kart), index, seconds); });
}

kartstep_status kartstep_session_get_split(const kartstep_session* session, uint32_t kart, uint32_t index,
                                           double* seconds) {
    return guarded([&] { return write_seconds(required(session, "session").splits(kart), index, seconds); });
}

kartstep_status kartstep_session_poll_event(kartstep_session* session, kartstep_event* event) {
    return guarded([&] {
        const Output output{event, "event"};
        return output.write_any(required(session, "session").poll_event());
    });
}
