#include <algorithm>
#include <cmath>

#include "client/c/boundary.hpp"
#include "client/c/local_session.hpp"
#include "client/c/replay_source.hpp"
#include "codec/error.hpp"
#include "replay/player.hpp"
#include "replay/reader.hpp"

using namespace kartstep;
using namespace kartstep::capi;

namespace {

class ReplaySession final : public LocalSession {
public:
    explicit ReplaySession(ReplayPlayer player) : player_{std::move(player)} { start(race_view()); }

    [[nodiscard]] std::optional<RaceView> view() const override { return race_view(); }

    void seek(double time) {
        // Up to this many ticks forward is one frame of a ghost's, and no cut.
        constexpr double step_max = 15;
        const double tick = std::clamp<double>(
            time * ticks_per_second + player_.race().setup().countdown_ticks, 0, race_view().last_tick);
        // The time that a paused race reports may come back a rounding error earlier.
        constexpr double rounding = 0.01;
        const bool cut = tick < clock_tick() - rounding || tick > clock_tick() + step_max;
        if (cut) {
            player_.seek(static_cast<std::uint32_t>(tick));
            trail_ = {player_.race(), player_.state()};
        }
        report_mismatch();
        run_to(nanoseconds_in(tick / ticks_per_second), false);
        present(race_view(), std::min<double>(tick, player_.last_tick()), 0, cut);
    }

private:
    [[nodiscard]] RaceView race_view() const {
        const Occasion& occasion = player_.replay().header.occasion;
        return {.number = 1,
                .race = player_.race(),
                .info = occasion.info,
                .karts = {},
                .latest = player_.state(),
                .confirmed = player_.state(),
                .trail = trail_,
                .last_tick = player_.last_tick(),
                .stopped = player_.next_row() == nullptr,
                .seed_is_fixed = occasion.seed_is_fixed};
    }

    const Events& advance() override {
        player_.advance();
        report_mismatch();
        trail_.record(player_.race(), player_.state());
        return player_.events();
    }

    void report_mismatch() {
        if (const auto tick = player_.first_mismatch(); tick && !std::exchange(mismatch_reported_, true)) {
            event_queue.push(notice::Desynced{*tick});
        }
    }

    [[nodiscard]] std::string stop_reason() const override {
        if (const std::optional<Fault>& fault = player_.over_budget()) {
            return "over-budget: " + fault->reason;
        }
        const std::optional<Claim>& claim = player_.replay().claim;
        return claim ? claim->stop_reason : "the replay stops short";
    }

    ReplayPlayer player_;
    PoseTrail trail_{player_.race(), player_.state()};
    bool mismatch_reported_ = false;
};

}  // namespace

kartstep_status kartstep_session_open_replay(const kartstep_replay_source* source,
                                             kartstep_session** session) {
    return guarded([&] {
        required(session, "session") = nullptr;
        const ReplaySource file{read_struct(source, "source")};
        auto [replay, fault] = read_replay(file.bytes());
        if (!replay || (fault && fault->verdict != Verdict::incomplete)) {
            throw InputError{file.name(), fault.value().reason};
        }
        *session = new ReplaySession{
            value_or_throw(ReplayPlayer::open(std::make_shared<const Replay>(*std::move(replay)),
                                              file.track_finder(), file.expected(), file.beside_finder()),
                           file.name())};
    });
}

kartstep_status kartstep_session_seek(kartstep_session* session, double time) {
    return guarded([&] {
        if (std::isnan(time)) {
            throw ArgumentError{"time", "is not a number"};
        }
        required_kind<ReplaySession>(session, "a replay").seek(time);
    });
}
