#include "replay/verifier.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>
#include <variant>

#include "codec/text.hpp"
#include "race/state_fields.hpp"
#include "race/step.hpp"
#include "replay/fingerprint.hpp"
#include "replay/preparation.hpp"
#include "replay/reader.hpp"
#include "replay/rules_text.hpp"

namespace kartstep {
namespace {

struct Mismatch {
    TickRange ticks;
    std::string_view cause;
};

void count_assistance(const Row& row, Simulated& run) {
    const std::span commands = std::span{row.commands}.first(row.command_count);
    for (std::size_t kart = 0; kart < run.race.kart_count(); ++kart) {
        if (!run.state.karts[kart].progress.finished) {
            run.assistance[kart].bot_ticks += row.sources[kart] == InputSource::bot ? 1U : 0U;
            run.assistance[kart].commands +=
                static_cast<std::uint32_t>(std::ranges::count_if(commands, [&](const Command& command) {
                    return command.kart == kart && command.kind != CommandKind::reveal;
                }));
        }
    }
}

/// `last_ticks` has each kart's last tick before its finish.
void describe_driving(std::span<const Row> rows, std::span<const std::uint32_t> last_ticks, Simulated& run) {
    const std::size_t start = std::min<std::size_t>(run.race.setup().countdown_ticks, rows.size());
    for (std::size_t kart = 0; kart < run.race.kart_count(); ++kart) {
        const std::size_t end = std::clamp<std::size_t>(last_ticks[kart] + 1, start, rows.size());
        const std::span<const Row> raced = rows.subspan(start, end - start);
        const bool is_bot_in_company = run.assistance[kart].bot_ticks >= end && run.race.kart_count() > 1;
        run.inputs.push_back(input_statistics_of(raced, kart));
        run.steering.push_back(is_bot_in_company ? SteeringTrace{} : steering_of(raced, kart));
    }
}

/// The rows that led to the state at `tick` since the stored hash before it.
TickRange rows_before(std::uint32_t tick) {
    const std::uint32_t last = std::max(tick, 1U) - 1;
    return {last - last % state_hash_period, last};
}

std::optional<Mismatch> check_claim(const Replay& replay, const Simulated& run) {
    const Claim& claim = *replay.claim;
    const TickRange last_rows = rows_before(run.state.tick);
    if (hash_state(run.race, run.state) != claim.final_hash) {
        return Mismatch{last_rows, "the inputs do not lead to the stored final state"};
    }
    if (run.state.end != claim.end || standings(run.race, run.state) != claim.standings) {
        return Mismatch{last_rows, "the inputs do not give the stored result"};
    }
    if (!has_true_digest(replay)) {
        return Mismatch{{0, last_rows.last},
                        "the header or an input differs from what the digest was made of"};
    }
    return std::nullopt;
}

/// Nothing, if the rows hold.
std::variant<std::monostate, Mismatch, Fault> simulate(const Replay& replay, RaceMeter meter,
                                                       Simulated& run) {
    PathFingerprints paths{run.race};
    Timing timing{run.race};
    std::array<std::uint32_t, karts_max> last_ticks{};
    Events events;
    for (const Row& row : replay.rows) {
        if (run.state.over()) {
            return Mismatch{rows_before(run.state.tick), "the race ends here, but the rows go on"};
        }
        count_assistance(row, run);
        step(run.race, run.state, row, events);
        if (std::optional<Fault> excess = meter.add_tick(events.work())) {
            return *std::move(excess);
        }
        for (std::size_t kart = 0; kart < run.race.kart_count(); ++kart) {
            last_ticks[kart] += run.state.karts[kart].progress.finished ? 0U : 1U;
        }
        paths.add(run.state);
        timing.record(run.race, run.state);
        if (run.state.tick % state_hash_period == 0) {
            const std::uint64_t stored = replay.state_hashes[run.state.tick / state_hash_period - 1];
            if (hash_state(run.race, run.state) != stored) {
                return Mismatch{rows_before(run.state.tick), "the inputs do not lead to the stored state"};
            }
        }
    }
    for (std::size_t kart = 0; kart < run.race.kart_count(); ++kart) {
        run.fingerprints[kart] = paths.of(kart);
    }
    run.times = timing.karts();
    describe_driving(replay.rows, last_ticks, run);
    if (const std::optional<Mismatch> mismatch = replay.claim ? check_claim(replay, run) : std::nullopt) {
        return *mismatch;
    }
    return {};
}

bool has_false_signature(const Replay& replay) {
    const std::optional<Claim>& claim = replay.claim;
    return claim && claim->signature &&
           !is_genuine(*claim->signature, replay_signature_domain, claim->digest);
}

std::string signature_words(const std::optional<PublicKey>& signer, bool trusted,
                            const Expectations& expected) {
    if (!signer) {
        return expected.trusted.empty() ? "" : "; it is not signed";
    }
    return trusted ? "; signed by the trusted server " + to_text(*signer)
                   : fmt::format("; signed by {}, which is not a trusted key", to_text(*signer));
}

std::string success_reason(const Claim& claim) {
    std::string reason = "the inputs give the stored result";
    if (claim.end == RaceEnd::running) {
        reason += " of a race that was stopped" + (claim.stop_reason.empty() ? "" : ": " + claim.stop_reason);
    }
    return reason;
}

}  // namespace

bool has_secret_luck(const Setup& setup) {
    return setup.secret_draws && !setup.game.is_classic();
}

Verification verify_header(const ReplayHeader& header, const Expectations& expected) {
    const Digest rules = rules_hash(header.setup, header.occasion.seed_is_fixed);
    Verification result{.header = header,
                        .rules_hash = rules,
                        .rules_were_expected = std::ranges::count(expected.rules, rules) != 0,
                        .karts_expected = expected.karts};
    if (!expected.rules.empty() && !result.rules_were_expected) {
        result.verdict = Verdict::wrong_rules;
        result.reason = fmt::format("its rules hash is {}, for {}", to_hex(rules), rules_text(header));
    }
    return result;
}

Verification verify_replay(ByteView file, const TrackFinder& find_track, const Expectations& expected,
                           const BesideFinder& beside) {
    const auto [replay, fault] = read_replay(file);
    Verification result = replay ? verify_header(replay->header, expected) : Verification{};
    const auto conclude = [&](Verdict verdict, std::string reason) {
        result.verdict = verdict;
        result.reason = std::move(reason);
        return std::move(result);
    };
    if (fault && (fault->verdict != Verdict::incomplete || !replay || replay->rows.empty())) {
        return conclude(fault->verdict, fault->reason);
    }
    if (has_false_signature(*replay)) {
        return conclude(Verdict::corrupt, "the signature was not made of this race by the key that it names");
    }
    if (result.verdict == Verdict::wrong_rules) {
        return result;
    }
    const std::variant<PreparedRace, Fault> prepared = prepare_race(*replay, find_track, expected, beside);
    if (const Fault* const obstacle = std::get_if<Fault>(&prepared)) {
        // A file that stops short has lost its signature, whoever wrote it.
        const Fault& cause = fault && obstacle->verdict == Verdict::untrusted ? *fault : *obstacle;
        return conclude(cause.verdict, cause.reason);
    }
    const auto& [race, meter] = std::get<PreparedRace>(prepared);
    Simulated run{race, initial_state(race)};
    const auto outcome = simulate(*replay, meter, run);
    if (const Fault* const excess = std::get_if<Fault>(&outcome)) {
        return conclude(excess->verdict, excess->reason);
    }
    if (const Mismatch* const mismatch = std::get_if<Mismatch>(&outcome)) {
        result.differing = mismatch->ticks;
        return conclude(Verdict::mismatch, fmt::format("ticks {} to {}: {}", mismatch->ticks.first,
                                                       mismatch->ticks.last, mismatch->cause));
    }
    result.simulated = std::move(run);
    result.takeovers = replay->takeovers;
    if (fault) {
        return conclude(fault->verdict,
                        fmt::format("{}, after {} ticks", fault->reason, replay->rows.size()));
    }
    // Only now is the digest that was signed known to be this race's.
    if (const std::optional<Signature>& signature = replay->claim->signature) {
        result.signer = signature->signer;
    }
    result.time_lost = replay->claim->time_lost;
    const bool trusted = result.signer && std::ranges::count(expected.trusted, *result.signer) != 0;
    return conclude(trusted ? Verdict::witnessed : Verdict::reproduced,
                    success_reason(*replay->claim) + signature_words(result.signer, trusted, expected) +
                        (!trusted && has_secret_luck(replay->header.setup)
                             ? "; whoever made it could choose its item draws"
                             : ""));
}

}  // namespace kartstep
