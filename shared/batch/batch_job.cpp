#include "batch/batch_job.hpp"

#include <fmt/format.h>

#include <charconv>
#include <limits>

#include "codec/error.hpp"
#include "codec/text.hpp"
#include "local/local_race.hpp"
#include "local/race_plan.hpp"
#include "race/state_fields.hpp"
#include "replay/writer.hpp"
#include "report/race_report.hpp"

namespace kartstep {
namespace {

/// Takes a number from 0 to `most` off the front of `text`, with the space after it.
template <class Number>
bool take_number(std::string_view& text, Number& number, Number most, int base = 10) {
    const std::size_t space = text.find(' ');
    if (space == std::string_view::npos || text.starts_with('-')) {
        return false;
    }
    const char* const start = text.data();
    const char* const end = start + space;
    const auto [stop, error] = std::from_chars(start, end, number, base);
    text.remove_prefix(space + 1);
    return error == std::errc{} && stop == end && number <= most;
}

/// Scores are stored with this added, so that none is negative.
constexpr std::int64_t stored_score_offset = Tally::score_max;

bool take_game_figures(std::string_view& text, KartResult& kart) {
    Tally& tally = kart.tally.emplace();
    std::int64_t score = 0;
    int decided = 0;
    constexpr std::uint16_t count_most = std::numeric_limits<std::uint16_t>::max();
    const bool sound = take_number(text, score, 2 * stored_score_offset) &&
                       take_number(text, tally.eliminated_tick, ticks_max) &&
                       take_number(text, tally.items_used, count_most) &&
                       take_number(text, tally.hits_taken, count_most) && take_number(text, decided, 1);
    tally.score = static_cast<std::int32_t>(score - stored_score_offset);
    kart.decided = decided != 0;
    return sound;
}

}  // namespace

bool JobRecord::has_every_key() const {
    return json.find(R"("team_results":)") != std::string::npos;
}

bool JobRecord::agrees_with(const JobRecord& fresh) const {
    return has_every_key() ? *this == fresh : final_hash == fresh.final_hash && karts == fresh.karts;
}

JobOutcome run_job(const BatchJob& job, std::shared_ptr<const Track> track, const RacingLine& line,
                   bool with_replay) {
    const Race race = value_or_throw(Race::create(job.setup, std::move(track)), "the race");
    const RaceInfo info = players_of(job.bots);
    std::optional<ReplayWriter> writer;
    TickObserver observe;
    if (with_replay) {
        writer.emplace(race, Occasion{.info = info});
        observe = [&](const Row& row, const RaceState& after, const Events&) { writer->add(row, after); };
    }
    Timing timing{race};
    const RaceState last = run_local_race(race, line, {.bots = job.bots}, observe, &timing);

    Json json = race_json(race, last, timing.karts(), info);
    if (!job.sweep.empty()) {
        json.set("sweep", job.sweep);
    }
    std::vector<std::string> drivers(job.bots.size());
    std::ranges::transform(job.bots, drivers.begin(), [](BotSkill skill) { return to_string(skill); });
    JobOutcome outcome{{hash_state(race, last), kart_results(race, last, drivers), json.text()}};
    if (writer) {
        writer->finish(last);
        outcome.replay = writer->take();
    }
    return outcome;
}

std::string encode_record(const JobRecord& record) {
    std::string text = to_hex(record.final_hash) + ' ';
    for (const KartResult& kart : record.karts) {
        text += fmt::format("{} {:d} {} {} {} {} ", kart.place, kart.finished, kart.laps_done, kart.time,
                            kart.best_lap, kart.respawns);
        if (const std::optional<Tally>& tally = kart.tally) {
            text += fmt::format("{} {} {} {} {:d} ", tally->score + stored_score_offset,
                                tally->eliminated_tick, tally->items_used, tally->hits_taken, kart.decided);
        }
    }
    return text + record.json;
}

std::optional<JobRecord> decode_record(std::string_view text, const BatchJob& job) {
    constexpr Microseconds time_most = Microseconds{ticks_max} * 1'000'000 / ticks_per_second;
    JobRecord record;
    bool sound = take_number(text, record.final_hash, std::numeric_limits<std::uint64_t>::max(), 16);
    for (std::size_t index = 0; sound && index < job.bots.size(); ++index) {
        const Entrant& entrant = job.setup.karts[index];
        KartResult kart{.driver = to_string(job.bots[index]),
                        .vehicle = job.setup.vehicles[entrant.vehicle].name,
                        .grid_slot = entrant.grid_slot,
                        .has_game = !job.setup.game.is_classic()};
        int finished = 0;
        sound = take_number(text, kart.place, static_cast<int>(job.bots.size())) &&
                take_number(text, finished, 1) && take_number(text, kart.laps_done, job.setup.laps) &&
                take_number(text, kart.time, time_most) && take_number(text, kart.best_lap, time_most) &&
                take_number(text, kart.respawns, ticks_max) &&
                (!physics_of(job.setup.physics_version).games || take_game_figures(text, kart));
        kart.finished = finished != 0;
        record.karts.push_back(std::move(kart));
    }
    if (!sound || !text.starts_with('{')) {
        return std::nullopt;
    }
    record.json = text;
    return record;
}

}  // namespace kartstep
