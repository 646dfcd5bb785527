#pragma once

#include <kartstep.h>

#include <array>
#include <boost/test/unit_test.hpp>
#include <cmath>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "client/pose.hpp"

// The C API with less typing.

namespace kartstep::test {

inline constexpr double one_tick = 1.0 / 30;  ///< Seconds.

/// Not a `BOOST_REQUIRE` each time, which would be most of the cost of a frame.
inline void ok(kartstep_status status) {
    if (status != KARTSTEP_OK) {
        BOOST_FAIL("status " << status << ": " << kartstep_last_error());
    }
}

/// Whether a call failed in this way, with these words in its message.
inline boost::test_tools::assertion_result fails(kartstep_status status, kartstep_status expected,
                                                 std::string_view words) {
    const std::string message = kartstep_last_error();
    boost::test_tools::assertion_result result{status == expected &&
                                               message.find(words) != std::string::npos};
    result.message() << "status " << status << ": " << message;
    return result;
}

template <class Struct>
Struct sized(Struct value = {}) {
    value.size = sizeof value;
    return value;
}

/// The struct that a function fills, which is its last parameter.
template <class Struct>
Struct filled(auto function, auto... arguments) {
    auto value = sized<Struct>();
    ok(function(arguments..., &value));
    return value;
}

inline Real3 point(const float* parts) {
    return {parts[0], parts[1], parts[2]};
}

using TrackHandle = std::unique_ptr<kartstep_track, decltype(&kartstep_track_free)>;

inline TrackHandle open_track(const char* name) {
    kartstep_track* track = nullptr;
    ok(kartstep_track_open(name, &track));
    return {track, kartstep_track_free};
}

inline TrackHandle track_from(std::span<const std::uint8_t> baked) {
    kartstep_track* track = nullptr;
    ok(kartstep_track_load(baked.data(), static_cast<std::uint32_t>(baked.size()), &track));
    return {track, kartstep_track_free};
}

class Session {
public:
    static Session offline(kartstep_offline_options options) {
        return {kartstep_session_open_offline, options};
    }
    static Session online(kartstep_online_options options) { return {kartstep_session_open_online, options}; }
    static Session replay(kartstep_replay_source source) { return {kartstep_session_open_replay, source}; }

    [[nodiscard]] kartstep_session* get() const { return handle_.get(); }

    void update(double seconds) const { ok(kartstep_session_update(get(), seconds)); }
    void press(std::uint32_t buttons, float x = 0) const {
        ok(kartstep_session_set_input(get(), 0, x, 0, buttons));
    }
    void hand_to_bot() const { ok(kartstep_session_set_bot(get(), 0, KARTSTEP_BOT_EXPERT)); }

    [[nodiscard]] kartstep_state state() const {
        return filled<kartstep_state>(kartstep_session_get_state, get());
    }
    [[nodiscard]] kartstep_pose pose(std::uint32_t index = 0,
                                     std::int32_t which = KARTSTEP_POSE_SMOOTHED) const {
        return filled<kartstep_pose>(kartstep_session_get_pose, get(), index, which);
    }
    [[nodiscard]] Real3 position(std::uint32_t index = 0, std::int32_t which = KARTSTEP_POSE_SMOOTHED) const {
        return point(pose(index, which).position);
    }
    [[nodiscard]] kartstep_kart kart(std::uint32_t index = 0) const {
        return filled<kartstep_kart>(kartstep_session_get_kart, get(), index);
    }
    [[nodiscard]] kartstep_connection connection() const {
        return filled<kartstep_connection>(kartstep_session_get_connection, get());
    }
    [[nodiscard]] kartstep_network network() const {
        return filled<kartstep_network>(kartstep_session_get_network, get());
    }

    struct Polled : kartstep_event {
        std::string text;
    };

    [[nodiscard]] std::vector<Polled> events() const {
        std::vector<Polled> events;
        for (auto event = sized<kartstep_event>();
             kartstep_session_poll_event(get(), &event) == KARTSTEP_OK;) {
            events.push_back({event, {event.data, event.data_size}});
        }
        return events;
    }

private:
    Session(auto open, auto options) {
        options.size = sizeof options;
        kartstep_session* session = nullptr;
        ok(open(&options, &session));
        handle_.reset(session);
    }

    std::unique_ptr<kartstep_session, decltype(&kartstep_session_free)> handle_{nullptr,
                                                                                kartstep_session_free};
};

inline kartstep_replay_source source_of(std::span<const std::uint8_t> file) {
    return sized<kartstep_replay_source>(
        {.byte_count = static_cast<std::uint32_t>(file.size()), .bytes = file.data()});
}

inline kartstep_verification verification_of(const kartstep_replay_source& source,
                                             const char* trusted_key = nullptr) {
    return filled<kartstep_verification>(kartstep_verify_replay, &source, &trusted_key,
                                         trusted_key != nullptr ? 1U : 0U);
}

using RealCorners = std::array<Real3, 3>;

inline RealCorners corners_of(const kartstep_mesh& mesh, std::size_t triangle) {
    const auto corner = [&](std::size_t index) {
        return point(mesh.vertices + std::size_t{3} * mesh.indices[3 * triangle + index]);
    };
    return {corner(0), corner(1), corner(2)};
}

/// In right-handed axes, the side from which the corners run anticlockwise.
inline Real3 normal_of(const RealCorners& corners) {
    const Real3 area = cross(corners[1] - corners[0], corners[2] - corners[0]);
    return area * (1 / length(area));
}

/// A vector turned by the quaternion `xyz`, `w`.
inline Real3 turned_by(Real3 xyz, double w, Real3 vector) {
    return vector + cross(xyz, cross(xyz, vector) + vector * w) * 2;
}

}  // namespace kartstep::test
