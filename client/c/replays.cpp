#include <fmt/core.h>

#include "client/c/boundary.hpp"
#include "client/c/local_session.hpp"
#include "client/c/track.hpp"
#include "codec/error.hpp"
#include "codec/files.hpp"
#include "codec/text.hpp"
#include "content/tracks.hpp"
#include "race/state_fields.hpp"
#include "replay/chunks.hpp"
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
        run_to(race_view(), nanoseconds_in(tick / ticks_per_second), false);
        present(race_view(), tick, 0, cut);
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
                .last_tick = count_of(player_.replay().rows),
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
        const std::optional<Claim>& claim = player_.replay().claim;
        return claim ? claim->stop_reason : "the replay stops short";
    }

    ReplayPlayer player_;
    PoseTrail trail_{player_.race(), player_.state()};
    bool mismatch_reported_ = false;
};

/// A `kartstep_replay_source`, read.
class ReplayFile {
public:
    explicit ReplayFile(const kartstep_replay_source& source) : track_{source.track} {
        if (text_or_empty(source.path).empty()) {
            bytes_ = bytes_at(&required(static_cast<const char*>(source.bytes), "the source's path or bytes"),
                              source.byte_count, "bytes");
        } else if (source.bytes == nullptr) {
            path_ = path_of(source.path, "path");
            contents_ = read_file(*path_, replay_bytes_max);
        } else {
            throw ArgumentError{"source", "has both a path and bytes"};
        }
    }

    [[nodiscard]] ByteView bytes() const { return path_ ? contents_ : bytes_; }
    [[nodiscard]] std::string name() const { return path_ ? path_->string() : "the replay"; }
    [[nodiscard]] TrackFinder track_finder() const {
        return [this](const Digest& hash) { return find_track(hash); };
    }

private:
    [[nodiscard]] Result<LoadedTrack> find_track(const Digest& hash) const {
        if (track_ != nullptr && track_->loaded.hash == hash) {
            return track_->loaded;
        }
        if (std::optional<LoadedTrack> builtin = builtin_track(hash)) {
            return *std::move(builtin);
        }
        const std::string file = to_hex(hash) + ".kstrack";
        if (std::error_code ignored; !path_ || !is_regular_file(path_->parent_path() / file, ignored)) {
            return Problem{fmt::format("put {} beside the replay's path, or give it as the track", file)};
        }
        try {
            return read_baked_track(path_->parent_path() / file, hash);
        } catch (const InputError& error) {
            return Problem{error.what()};
        }
    }

    const kartstep_track* track_;
    std::optional<std::filesystem::path> path_;
    Bytes contents_;
    ByteView bytes_;
};

std::int32_t verdict_constant(Verdict verdict) {
    switch (verdict) {
        case Verdict::reproduced:
            return KARTSTEP_VERDICT_REPRODUCED;
        case Verdict::witnessed:
            return KARTSTEP_VERDICT_WITNESSED;
        case Verdict::mismatch:
            return KARTSTEP_VERDICT_MISMATCH;
        case Verdict::incomplete:
            return KARTSTEP_VERDICT_INCOMPLETE;
        case Verdict::unsupported:
            return KARTSTEP_VERDICT_UNSUPPORTED;
        case Verdict::track_missing:
            return KARTSTEP_VERDICT_TRACK_MISSING;
        case Verdict::wrong_rules:  // No rules are asked for.
        case Verdict::corrupt:
            break;
    }
    return KARTSTEP_VERDICT_CORRUPT;
}

}  // namespace

kartstep_status kartstep_session_open_replay(const kartstep_replay_source* source,
                                             kartstep_session** session) {
    return guarded([&] {
        required(session, "session") = nullptr;
        const ReplayFile file{read_struct(source, "source")};
        auto [replay, fault] = read_replay(file.bytes());
        if (!replay || (fault && fault->verdict != Verdict::incomplete)) {
            throw InputError{file.name(), fault.value().reason};
        }
        *session = new ReplaySession{value_or_throw(
            ReplayPlayer::open(std::make_shared<const Replay>(*std::move(replay)), file.track_finder()),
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

kartstep_status kartstep_verify_replay(const kartstep_replay_source* source, const char* const* trusted_keys,
                                       uint32_t key_count, kartstep_verification* verification) {
    return guarded([&] {
        const Output output{verification, "verification"};
        Expectations expected;
        for (const std::string& key : texts_of(trusted_keys, key_count, "trusted_keys")) {
            expected.trusted.push_back(value_or_throw(parse_public_key(key), "trusted_keys"));
        }
        const ReplayFile file{read_struct(source, "source")};
        const Verification found = verify_replay(file.bytes(), file.track_finder(), expected);

        thread_local std::array<std::string, 3> texts;
        texts = {printable(found.reason), found.rules_hash ? to_hex(*found.rules_hash) : "",
                 found.signer ? to_text(*found.signer) : ""};
        const std::optional<Simulated>& simulated = found.simulated;
        return output.write({.verdict = verdict_constant(found.verdict),
                             .final_hash = simulated ? hash_state(simulated->race, simulated->state) : 0,
                             .reason = texts[0].c_str(),
                             .rules_hash = texts[1].c_str(),
                             .signer = texts[2].c_str()});
    });
}
