#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "client/c/boundary.hpp"
#include "client/c/kartstep.h"
#include "client/current_race.hpp"
#include "client/event_merger.hpp"
#include "client/local_players.hpp"
#include "client/presenter.hpp"
#include "race/standings.hpp"

namespace kartstep::capi {

/// KARTSTEP_BOT_NONE gives none. Throws `ArgumentError`.
[[nodiscard]] std::optional<BotSkill> skill_of(std::int32_t constant, std::string_view name);

}  // namespace kartstep::capi

/// What the three kinds of session share: a race as C structs, and the storage that those point to.
struct kartstep_session {
    kartstep_session() = default;
    kartstep_session(const kartstep_session&) = delete;
    kartstep_session& operator=(const kartstep_session&) = delete;
    virtual ~kartstep_session() = default;

    /// `seat` is under `seats_max`.
    virtual void set_input(std::size_t seat, kartstep::Input input) = 0;
    virtual void set_bot(std::size_t seat, std::optional<kartstep::BotSkill> skill) = 0;
    virtual void update(double seconds) = 0;
    [[nodiscard]] virtual std::int32_t phase() const = 0;
    /// Empty until a race is loaded.
    [[nodiscard]] virtual std::optional<kartstep::CurrentRace> view() const = 0;
    [[nodiscard]] virtual const kartstep::Presenter& presenter() const = 0;

    [[nodiscard]] kartstep_state state() const;
    [[nodiscard]] std::optional<kartstep_pose> pose(std::size_t kart, std::int32_t which) const;
    [[nodiscard]] std::optional<kartstep_kart> kart(std::size_t index) const;
    [[nodiscard]] std::optional<kartstep_kart> standing(std::size_t index) const;
    [[nodiscard]] std::optional<kartstep_game> game() const;
    [[nodiscard]] std::optional<kartstep_kind> kind(std::size_t index) const;
    /// -1 for none, and for one that the rules lack.
    [[nodiscard]] std::int32_t kind_index(std::optional<std::uint16_t> index) const;
    /// As of the confirmed tick. Empty for a kart that there is not.
    [[nodiscard]] std::span<const kartstep::Microseconds> lap_times(std::size_t kart) const;
    [[nodiscard]] std::span<const kartstep::Microseconds> splits(std::size_t kart) const;
    /// Its data lasts until the next call.
    [[nodiscard]] std::optional<kartstep_event> poll_event();

    kartstep::EventMerger events;

protected:
    /// Renews what the C structs point to. It follows every change to the race.
    void copy_race();
    /// Makes the next `copy_race` take the names again, as after a takeover.
    void forget_names() { names_.clear(); }

private:
    /// After `printable`.
    struct Names {
        std::string player;
        std::string player_id;
        std::string vehicle;
    };

    kartstep::RaceNumber race_ = 0;
    std::vector<Names> names_;
    std::string game_name_;
    std::vector<std::string> kind_names_;
    std::vector<kartstep::Standing> standings_;
    std::vector<std::uint8_t> pickups_present_;
    std::vector<float> oil_;
    std::string event_data_;
};

namespace kartstep::capi {

/// The handle of an `OfflineSession` or a `ReplaySession`.
template <class Local>
class LocalHandle final : public kartstep_session {
public:
    explicit LocalHandle(std::invocable<LocalPlayers&> auto open) : local{open(players)} { collect(); }

    void set_input(std::size_t seat, Input input) override { players.set_input(seat, input); }
    void set_bot(std::size_t seat, std::optional<BotSkill> skill) override { players.set_bot(seat, skill); }
    void update(double seconds) override {
        local.update(nanoseconds_in(seconds));
        collect();
    }
    [[nodiscard]] std::int32_t phase() const override {
        return local.has_ended() ? KARTSTEP_PHASE_RESULTS : KARTSTEP_PHASE_RACING;
    }
    [[nodiscard]] std::optional<CurrentRace> view() const override { return local.current_race(); }
    [[nodiscard]] const Presenter& presenter() const override { return local.presenter(); }

    /// It follows every change to `local`.
    void collect() {
        copy_race();
        while (const std::optional<Notice> notice = local.poll_notice()) {
            events.push(*notice);
        }
    }

    LocalPlayers players;
    Local local;
    Bytes encoded_replay;
};

}  // namespace kartstep::capi
