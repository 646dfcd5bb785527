#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "codec/setup_codec.hpp"
#include "learning/draw.hpp"
#include "learning/input_history.hpp"
#include "learning/observation.hpp"
#include "local/row_filler.hpp"
#include "race/events.hpp"
#include "race/row.hpp"

namespace kartstep::learning {

/// What is worked out once for a track, and shared by every episode on it.
class TrackAnalysis {
public:
    explicit TrackAnalysis(std::shared_ptr<const Track> track)
        : track_{std::move(track)}, observer_{*track_} {}

    [[nodiscard]] const Observer& observer() const { return observer_; }
    /// It is worked out when a bot first needs it.
    [[nodiscard]] const RacingLine& line() const;

private:
    std::shared_ptr<const Track> track_;
    Observer observer_;
    mutable std::once_flag line_made_;
    mutable std::optional<RacingLine> line_;
};

/// Who drives each kart: a bot, or a learner where there is none. Learners are numbered in this order.
using Lineup = std::vector<std::optional<BotSkill>>;

/// One race between learners and bots, from the first tick of its countdown. A copy is a saved state: it
/// takes about as long at any point of the race, and includes the bots' minds and the inputs so far.
class Episode {
public:
    /// `analysis` must be that of the race's track, and `lineup` as long as its grid.
    Episode(std::shared_ptr<const TrackAnalysis> analysis, Race race, Lineup lineup, Draw draw = {});

    /// One tick, with an input for each learner; that of one who is out counts as released. It
    /// replaces `events` with what happened, and does nothing once the race is over.
    void advance(std::span<const Input> inputs, Events& events);

    /// One tick of a recording, with an input for every kart. The bots think as if they drove, so those that
    /// made the recording end up with the minds that they had then, and any others can take over.
    void retrace(std::span<const Input> inputs, Events& events);

    /// Runs what is left of the countdown, and of moving the karts to their start, with the learners'
    /// controls released.
    void skip_countdown();

    /// An observation for each of `karts`, of the version that fills `values`.
    void observe(std::span<const std::size_t> karts, std::span<float> values) const;

    /// What a bot in a learner's kart would do next. It remembers the ticks in which it was asked before, and
    /// has no effect on the race.
    [[nodiscard]] Input advise(std::size_t kart, BotSkill skill);

    /// Whether the race is over, or every learner, or each of the first `count`, has finished or been
    /// eliminated.
    [[nodiscard]] bool learners_done(std::size_t count = karts_max) const;

    [[nodiscard]] const Race& race() const { return entry_->race; }
    /// For `standings`, among others.
    [[nodiscard]] const RaceState& state() const { return state_; }
    [[nodiscard]] const Lineup& lineup() const { return entry_->lineup; }
    [[nodiscard]] const Draw& draw() const { return entry_->draw; }
    [[nodiscard]] const TrackAnalysis& analysis() const { return *entry_->analysis; }
    /// The kart of each learner.
    [[nodiscard]] std::span<const std::size_t> learners() const { return entry_->learners; }
    /// The furthest that a kart has got, in metres, up to the race's length and until it is out.
    [[nodiscard]] Fixed furthest(std::size_t kart) const { return furthest_[kart]; }
    /// Every kart's input in the first tick, then in the second, and so on.
    [[nodiscard]] std::vector<Input> history() const { return history_.all(); }

    /// A `.ksr` file of the race so far, with the track inside unless it is built in. Without `info`, the
    /// players are named after the lineup. It runs the race again, so that steps need record no hashes.
    [[nodiscard]] Bytes replay(const std::optional<RaceInfo>& info = {}) const;

private:
    struct Entry {
        std::shared_ptr<const TrackAnalysis> analysis;
        Race race;
        Lineup lineup;
        std::vector<std::size_t> learners;
        Draw draw;
    };

    /// A bot, and its last answer.
    struct Adviser {
        std::size_t kart;
        BotSkill skill;
        Driver driver;
        std::optional<std::uint32_t> tick;
        Input input;
    };

    explicit Episode(std::shared_ptr<const Entry> entry);

    /// Sets `row_`, with an input for each learner.
    void fill_row(std::span<const Input> inputs);
    /// Gives the row of that tick the commands that move karts to their start, and no others.
    void set_commands(std::uint32_t tick, Row& row) const;
    /// Records `row_`, and steps the race with it.
    void play_row(Events& events);

    std::shared_ptr<const Entry> entry_;
    RaceState state_;
    Row row_;  ///< The last.
    RowFiller filler_;
    std::array<Fixed, karts_max> furthest_{};
    InputHistory history_;
    std::vector<Adviser> advisers_;
};

/// Marks the learners' karts as players', for a game that treats bots differently.
void mark_players(Setup& setup, const Lineup& lineup);

/// Metres raced, as in `standings`: negative before the line, and the race's length once finished. In an
/// arena, metres driven.
[[nodiscard]] Fixed distance_of(const Race& race, const KartState& kart);

}  // namespace kartstep::learning
