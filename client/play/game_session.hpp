#pragma once

#include <algorithm>
#include <cstddef>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "client/play/api.hpp"
#include "client/play/incidents.hpp"
#include "client/play/options.hpp"
#include "client/play/progress.hpp"

namespace kartstep::play {

struct Racer {
    kartstep_kart kart;
    kartstep_pose pose;  ///< Smoothed.
};

/// An object that is after a kart.
struct Threat {
    std::uint32_t kind = 0;
    float metres = 0;
};

/// A replay's controls.
struct Playback {
    bool paused = false;
    bool is_scrubbing = false;
    double speed = 1;

    void scale_speed(double factor) { speed = std::clamp(speed * factor, 0.125, 8.0); }
};

/// A session of the C API and its ghost, with their state as of the last update. It uses no window.
/// Text and lists that come from the library last until the next `update` or `seek`.
class GameSession {
public:
    /// Samples kept for the network's graphs: one a tick's time, for ten seconds.
    static constexpr std::size_t network_samples_max = std::size_t{10} * KARTSTEP_TICKS_PER_SECOND;

    /// Throws `std::runtime_error` for a file, name or address that cannot be used.
    explicit GameSession(Plan plan);
    /// Leaves the server, if there is one.
    ~GameSession();
    GameSession(const GameSession&) = delete;
    GameSession& operator=(const GameSession&) = delete;

    /// `is_held` stops an offline race or a replay. It does not stop an online race.
    void update(double seconds, bool is_held = false);
    void seek(double time);
    /// Pauses a replay that many ticks on.
    void step(int ticks);
    void follow(std::size_t kart);
    /// Follows the kart that many places behind the one now followed, and wraps round.
    void follow_by_place(int places);
    void impair(Impairment impairment);
    void set_ready(bool is_ready) const;
    // In the lobby. A refusal becomes the `server_remark`.
    void choose_vehicle(const char* name);
    void choose_team(std::uint8_t team);
    void vote(std::uint32_t track);
    void start_race();
    /// For the host, in a race.
    void end_race();

    [[nodiscard]] const Plan& plan() const { return plan_; }
    [[nodiscard]] kartstep_session* handle() const { return handle_.get(); }
    [[nodiscard]] const kartstep_state& state() const { return state_; }
    [[nodiscard]] bool is_online() const { return plan_.mode == Mode::join; }
    [[nodiscard]] bool can_be_saved() const { return plan_.mode == Mode::race || plan_.mode == Mode::ghost; }
    [[nodiscard]] bool is_driving() const { return own_.has_value(); }
    [[nodiscard]] bool is_in_arena() const { return state_.layout == KARTSTEP_LAYOUT_ARENA; }
    [[nodiscard]] bool has_places() const { return !is_in_arena() || game_.ranks_by_score != 0; }
    /// Seconds for which it has been updated.
    [[nodiscard]] double age() const { return age_; }
    /// The race has ended, or the player's own has, by a finish or by being out for a while.
    [[nodiscard]] bool has_results() const;

    /// By index. Empty until a race has loaded.
    [[nodiscard]] const std::vector<Racer>& racers() const { return racers_; }
    /// The player's kart, or the one being watched. There must be racers.
    [[nodiscard]] const Racer& followed() const { return racers_.at(followed_); }
    [[nodiscard]] std::vector<kartstep_kart> standings() const;
    /// Fit for one line, and with the kart's number if that is needed to tell it from another.
    [[nodiscard]] std::string driver_name(const kartstep_kart& kart) const;
    [[nodiscard]] const std::optional<Racer>& ghost() const { return ghost_; }
    /// Seconds behind the ghost; once the player is home, by their times.
    [[nodiscard]] std::optional<double> ghost_gap() const;
    /// Its time for the race, if it finished.
    [[nodiscard]] std::optional<double> ghost_time() const { return ghost_time_; }
    /// The followed kart's, in seconds from the start signal.
    [[nodiscard]] std::vector<double> splits() const;
    /// Changes whenever the picture should jump, not glide.
    [[nodiscard]] unsigned cuts() const { return cuts_; }

    [[nodiscard]] const kartstep_game& game() const { return game_; }
    [[nodiscard]] const std::vector<kartstep_kind>& kinds() const { return kinds_; }
    [[nodiscard]] const std::vector<kartstep_object>& objects() const { return objects_; }
    [[nodiscard]] const Incidents& incidents() const { return incidents_; }
    /// These two are null for -1.
    [[nodiscard]] const kartstep_kind* kind(std::int32_t index) const;
    [[nodiscard]] const kartstep_kart* kart(std::int32_t index) const;
    [[nodiscard]] std::int64_t team_score(std::uint32_t team) const;
    /// The nearest thing that is homing on the followed kart.
    [[nodiscard]] std::optional<Threat> threat() const;

    /// Online only.
    [[nodiscard]] kartstep_connection connection() const;
    /// In a race, the server has confirmed nothing for a while.
    [[nodiscard]] bool is_stalled() const;
    /// Why the connection failed or was lost, or "" if it stands or ended in good order.
    [[nodiscard]] std::string failure() const;
    /// The player's entry in the lobby, if there is one.
    [[nodiscard]] std::optional<kartstep_member> own_member() const;
    /// Oldest first.
    [[nodiscard]] const std::deque<kartstep_network>& network_samples() const { return network_samples_; }
    /// Why the server refused a choice or stopped the race, or "".
    [[nodiscard]] const std::string& server_remark() const { return server_remark_; }
    /// Set once a replay that is being watched has strayed from its own hashes, and "" until then.
    [[nodiscard]] const std::string& replay_warning() const { return replay_warning_; }

    Playback playback;

private:
    void open_ghost();
    void note_refusal(kartstep_status status);
    void read();
    void read_game();
    void read_events();
    void sample_network(double seconds);

    Plan plan_;
    SessionHandle handle_;
    kartstep_state state_{};
    std::vector<Racer> racers_;
    std::optional<std::size_t> own_;
    std::size_t followed_ = 0;
    unsigned cuts_ = 0;
    double age_ = 0;
    double confirmed_at_ = 0;  ///< The age at which the phase or the confirmed tick last changed.

    kartstep_game game_{};
    std::vector<kartstep_kind> kinds_;
    std::vector<kartstep_object> objects_;
    Incidents incidents_;
    std::optional<double> out_since_;  ///< The time at which the player was seen to be out.

    SessionHandle ghost_handle_;
    std::optional<Racer> ghost_;
    std::optional<double> ghost_time_;
    GhostGap gap_;

    std::deque<kartstep_network> network_samples_;
    double unsampled_seconds_ = 0;
    std::string server_remark_;
    std::string replay_warning_;
};

}  // namespace kartstep::play
