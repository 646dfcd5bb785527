#include "server/board/intake.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <future>
#include <memory>
#include <utility>

#include "codec/text.hpp"
#include "replay/reader.hpp"
#include "replay/rules_text.hpp"
#include "server/host/operation_error.hpp"

namespace kartstep {
namespace {

constexpr std::size_t loaded_tracks_max = 32;

Receipt refused(std::string_view code, std::string reason) {
    return {.code = code, .reason = std::move(reason)};
}

/// A category that takes offline runs expects these of them.
bool goes_with_offline(Objection objection) {
    return objection == Objection::not_witnessed || objection == Objection::local_race ||
           objection == Objection::no_player_id;
}

/// The race, if there is nothing to add to it. An offline one that a moderator has taken from its first
/// uploader may be claimed by another.
std::optional<RaceKey> settled_race(Database& database, const BoardRace& race,
                                    const std::optional<Player>& uploader) {
    const std::optional<RaceKey> known = find_race(database, race.digest);
    const bool may_claim =
        known && uploader && !race.witnessed &&
        !database.has("SELECT 1 FROM runs WHERE race = ? AND (player = ? OR NOT (struck OR player IN bans))",
                      *known, uploader->id);
    return may_claim ? std::nullopt : known;
}

BoardRun run_of(const Verification& checked, std::size_t kart, const Submission& submission) {
    const Simulated& raced = *checked.simulated;
    BoardRun run{.kart = kart,
                 .player = submission.player_id,
                 .name = submission.name,
                 .vehicle = raced.race.vehicle(kart).name,
                 .time = submission.time,
                 .times = raced.times[kart],
                 .inputs = raced.inputs[kart],
                 .objections = objections_to(checked, kart)};
    if (!submission.witnessed) {
        std::erase_if(run.objections, goes_with_offline);
    }
    return run;
}

}  // namespace

ReplayIntake::ReplayIntake(BoardStore& store, IntakeSettings settings, Log& log)
    : store_{&store},
      settings_{std::move(settings)},
      log_{&log},
      verifiers_{settings_.threads, waiting_max} {}

Receipt ReplayIntake::take(ByteView file, std::string_view source, const std::optional<Player>& uploader) {
    const auto task =
        std::make_shared<std::packaged_task<Receipt()>>([&] { return examine(file, uploader); });
    std::future<Receipt> done = task->get_future();
    if (!verifiers_.offer([task] { (*task)(); })) {
        throw OperationError{OperationError::Code::busy, "too many replays are waiting to be verified"};
    }
    Receipt receipt = done.get();
    ++counts_[static_cast<std::size_t>(receipt.outcome)];
    if (receipt.outcome == Receipt::Outcome::stored) {
        log_->info("replay_stored", {{"source", source}, {"race", receipt.race}});
    } else if (receipt.outcome == Receipt::Outcome::refused) {
        log_->info("replay_refused",
                   {{"source", source}, {"code", receipt.code}, {"reason", receipt.reason}});
    }
    return receipt;
}

Receipt ReplayIntake::examine(ByteView file, const std::optional<Player>& uploader) {
    const auto [replay, fault] = read_replay(file);
    if (fault) {
        return refused(verdict_name(fault->verdict), fault->reason);
    }
    const ReplayHeader& header = replay->header;
    const Digest rules = rules_hash(header.setup, header.occasion.seed_is_fixed);
    const std::optional<PublicKey> signer = signer_of(*replay);
    const bool witnessed = signer && std::ranges::count(settings_.trusted, *signer) != 0;
    const BoardRace race{.digest = replay->claim->digest,
                         .rules = to_hex(rules),
                         .karts = header.setup.karts.size(),
                         .track = to_hex(header.setup.track_hash),
                         .witnessed = witnessed,
                         .race_id = header.occasion.info.race_id,
                         .raced_at = witnessed ? header.occasion.started_at : unix_time_ms()};
    if (std::optional<Receipt> settled = screen(*replay, race, uploader)) {
        return *std::move(settled);
    }
    const Expectations expected{.trusted = witnessed ? settings_.trusted : std::vector<PublicKey>{},
                                .rules = {rules},
                                .karts = race.karts,
                                .budget = settings_.budget};
    const Verification checked =
        verify_replay(file, [this](const Digest& hash) { return track(hash); }, expected);
    if (!expected.accepts(checked.verdict)) {
        return refused(verdict_name(checked.verdict), checked.reason);
    }
    return keep(file, race, checked, uploader);
}

std::optional<Receipt> ReplayIntake::screen(const Replay& replay, const BoardRace& race,
                                            const std::optional<Player>& uploader) {
    return store_->read([&](Database& database) -> std::optional<Receipt> {
        if (const std::optional<RaceKey> known = settled_race(database, race, uploader);
            known && has_true_digest(replay)) {
            return Receipt{Receipt::Outcome::duplicate, *known};
        }
        const std::vector<Category> alike = categories_with(database, race.rules);
        if (std::ranges::count(alike, race.karts, &Category::karts) == 0) {
            return refused("no-category", fmt::format("no category has races with these rules: karts {}; {}",
                                                      race.karts, rules_text(replay.header)));
        }
        // A server's race without its signature has the same digest, and must not take the true one's place.
        if (!race.witnessed &&
            (replay.header.occasion.room != RoomKind::local || categories_of(database, race).empty())) {
            return refused("not-witnessed", "no server that this board trusts has signed it");
        }
        if (!race.witnessed && !uploader) {
            return refused("not-witnessed", "an offline run must be uploaded, with its player's token");
        }
        return std::nullopt;
    });
}

Receipt ReplayIntake::keep(ByteView file, const BoardRace& race, const Verification& checked,
                           const std::optional<Player>& uploader) {
    std::vector<std::pair<BoardRun, Submission>> runs;
    for (std::size_t kart = 0; kart < race.karts; ++kart) {
        const Player& player = race.witnessed ? checked.header->occasion.info.player(kart) : *uploader;
        if (!player.id.empty() && checked.simulated->state.karts[kart].progress.finished) {
            Submission submission = submission_of(checked, kart, player, "");
            // Whoever makes an offline race chooses its id.
            submission.race_id = to_hex(race.digest);
            runs.emplace_back(run_of(checked, kart, submission), submission);
        }
    }
    if (runs.empty()) {
        return refused("no-time", "no player with an id finished it");
    }
    try {
        Receipt receipt = store_->write([&](Database& database) -> Receipt {
            if (const std::optional<RaceKey> known = settled_race(database, race, uploader)) {
                return {Receipt::Outcome::duplicate, *known};
            }
            const std::optional<RaceKey> claimed = find_race(database, race.digest);
            const RaceKey number = claimed ? *claimed : add_race(database, race, file);
            for (const auto& [run, submission] : runs) {
                add_run(database, number, run, submission);
            }
            return {Receipt::Outcome::stored, number};
        });
        is_failing_ = false;
        return receipt;
    } catch (const DatabaseError&) {
        is_failing_ = true;
        throw;
    }
}

Result<LoadedTrack> ReplayIntake::track(const Digest& hash) {
    const std::scoped_lock lock{loading_};
    if (const auto known = tracks_.find(hash); known != tracks_.end()) {
        return known->second;
    }
    const std::optional<Bytes> baked =
        store_->read([&](Database& database) { return stored_track(database, to_hex(hash)); });
    Result<LoadedTrack> loaded = baked ? decode_track(*baked, hash) : Problem{"the board does not have it"};
    if (loaded) {
        if (tracks_.size() == loaded_tracks_max) {
            tracks_.clear();
        }
        tracks_.emplace(hash, *loaded);
    }
    return loaded;
}

}  // namespace kartstep
