#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "client/c/event_queue.hpp"
#include "client/c/kartstep.h"
#include "client/c/seat.hpp"
#include "client/smoother.hpp"
#include "local/row_filler.hpp"
#include "race/standings.hpp"

namespace kartstep::capi {

/// A race as a session has it just now.
struct RaceView {
    RaceNumber number;
    const Race& race;
    const RaceInfo& info;
    std::span<const std::uint8_t> karts;  ///< The session's own, by seat.
    const RaceState& latest;
    const RaceState& confirmed;
    const PoseTrail& trail;
    std::uint32_t last_tick;  ///< It goes no further.
    bool stopped;             ///< It has gone as far as it will, whether or not it is over.
    bool seed_is_fixed = false;
};

/// KARTSTEP_BOT_NONE gives none. Throws `ArgumentError`.
[[nodiscard]] std::optional<BotSkill> skill_of(std::int32_t constant, std::string_view name);

}  // namespace kartstep::capi

/// What the three kinds of session share: the seats and bots that feed a race, and all that is read from it.
struct kartstep_session {
    kartstep_session() = default;
    kartstep_session(const kartstep_session&) = delete;
    kartstep_session& operator=(const kartstep_session&) = delete;
    virtual ~kartstep_session() = default;

    virtual void update(double seconds) = 0;
    [[nodiscard]] virtual std::int32_t phase() const = 0;
    /// Empty until a race is loaded.
    [[nodiscard]] virtual std::optional<kartstep::capi::RaceView> view() const = 0;

    [[nodiscard]] kartstep_state state() const;
    [[nodiscard]] std::optional<kartstep_pose> pose(std::size_t kart, std::int32_t which) const;
    [[nodiscard]] std::optional<kartstep_kart> kart(std::size_t index) const;
    [[nodiscard]] std::optional<kartstep_kart> standing(std::size_t index) const;

    std::array<kartstep::capi::Seat, kartstep::seats_max> seats;
    kartstep::capi::EventQueue event_queue;

protected:
    /// Forgets the race before. It comes before anything else is done with a race.
    void begin_race(const kartstep::capi::RaceView& race);
    /// Brings what is read up to date, and shows a moment of the race: see `Smoother`.
    void present(const kartstep::capi::RaceView& race, double tick, double seconds, bool cut);

    /// For the tick that follows the latest state.
    [[nodiscard]] kartstep::Control read_seat(std::size_t seat);

    kartstep::RowFiller filler;

private:
    /// Fit to show.
    struct Names {
        std::string player;
        std::string player_id;
        std::string vehicle;
    };

    std::optional<kartstep::Smoother> smoother_;
    std::vector<Names> names_;
    std::vector<kartstep::Standing> standings_;
    std::vector<std::uint8_t> pickups_present_;
    std::vector<float> oil_;
};
