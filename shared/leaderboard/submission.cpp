#include "leaderboard/submission.hpp"

#include <utility>

#include "codec/integers.hpp"
#include "replay/fingerprint.hpp"
#include "replay/ranking.hpp"

namespace kartstep {
namespace {

std::int64_t first_bytes(const Digest& hash) {
    return static_cast<std::int64_t>(read_little_endian(ByteView{hash}.first(sizeof(std::int64_t))));
}

}  // namespace

Submission submission_of(const Verification& checked, std::size_t kart, const Player& player,
                         std::string file) {
    const Occasion& occasion = checked.header->occasion;
    const Simulated& run = *checked.simulated;
    const bool witnessed = checked.verdict == Verdict::witnessed;
    Hasher driver{"kartstep driver 1"};
    driver.add_bytes(bytes_of(player.id));
    driver.add_bytes(bytes_of(player.name));
    return {.fingerprint = fingerprint_text(run.fingerprints[kart]),
            .driver = fingerprint_text(driver.digest()),
            .witnessed = witnessed,
            .rankable = objections_to(checked, kart).empty(),
            .name = player.name,
            .player_id = player.id,
            .race_id = occasion.info.race_id,
            .file = std::move(file),
            .signed_at = witnessed ? occasion.started_at : 0,
            .track = first_bytes(checked.header->setup.track_hash),
            .rules = first_bytes(*checked.rules_hash),
            .time = run.state.karts[kart].progress.lap_start,
            .steering = run.steering[kart],
            .by_bot = run.assistance[kart].bot_ticks != 0};
}

Json submission_json(const Submission& submission) {
    Json json;
    json.set("name", submission.name)
        .set("player_id", submission.player_id)
        .set("race_id", submission.race_id)
        .set("file", submission.file)
        .set("witnessed", submission.witnessed);
    return json;
}

Json input_statistics_json(const InputStatistics& statistics) {
    Json json;
    for (const auto& [key, value] : input_statistics) {
        json.set(key, statistics.*value);
    }
    return json;
}

}  // namespace kartstep
