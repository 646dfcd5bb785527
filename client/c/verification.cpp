#include <cstdint>
#include <string>
#include <vector>

#include "client/c/boundary.hpp"
#include "client/c/per_thread.hpp"
#include "client/c/replay_source.hpp"
#include "codec/text.hpp"
#include "content/changed_vehicles.hpp"
#include "race/state_fields.hpp"
#include "replay/fingerprint.hpp"
#include "replay/ranking.hpp"

using namespace kartstep;
using namespace kartstep::capi;

namespace {

struct VerifiedKart {
    Microseconds time = 0;
    Microseconds time_lost = 0;
    std::string player_id;
    std::string name;
    std::string vehicle;
    bool vehicle_changed = false;
    std::string fingerprint;
    KartTimes times;
    std::vector<const char*> objections{};
};

/// What a verification's structs point to. It keeps neither the race nor its track.
struct VerifiedReplay {
    std::string reason;
    std::string rules_hash;
    std::string signer;
    std::vector<VerifiedKart> karts;
};

std::vector<VerifiedKart> verified_karts(const Verification& checked) {
    if (!checked.simulated) {
        return {};
    }
    const Simulated& run = *checked.simulated;
    std::vector<VerifiedKart> karts(run.race.kart_count());
    for (const Standing& standing : standings(run.race, run.state)) {
        const std::size_t index = standing.kart;
        const Player& player = checked.header->occasion.info.player(index);
        karts[index] = {.time = standing.finished ? standing.time : 0,
                        .time_lost = checked.time_lost.empty() ? -1 : checked.time_lost[index],
                        .player_id = player.id,
                        .name = printable(player.name),
                        .vehicle = printable(run.race.vehicle(index).name),
                        .vehicle_changed = is_changed(run.race.vehicle(index)),
                        .fingerprint = fingerprint_text(run.fingerprints[index]),
                        .times = run.times[index]};
        for (const Objection objection : objections_to(checked, index)) {
            // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the names are literals.
            karts[index].objections.push_back(objection_name(objection).data());
        }
    }
    return karts;
}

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
        case Verdict::wrong_rules:
            return KARTSTEP_VERDICT_WRONG_RULES;
        case Verdict::over_budget:
            return KARTSTEP_VERDICT_OVER_BUDGET;
        case Verdict::untrusted:
            return KARTSTEP_VERDICT_UNTRUSTED;
        case Verdict::corrupt:
            break;
    }
    return KARTSTEP_VERDICT_CORRUPT;
}

}  // namespace

kartstep_status kartstep_verify_replay(const kartstep_replay_source* source, const char* const* trusted_keys,
                                       uint32_t key_count, kartstep_verification* verification) {
    return guarded([&] {
        auto& last_verified = per_thread<VerifiedReplay>();
        // So that after an error, no kart of an earlier replay passes for this one's.
        last_verified.karts.clear();
        const Output output{verification, "verification"};
        const ReplaySource file{read_struct(source, "source")};
        Expectations expected = file.expected();
        trust_keys(expected, trusted_keys, key_count);
        const Verification found =
            verify_replay(file.bytes(), file.track_finder(), expected, file.beside_finder());

        last_verified = {printable(found.reason), found.rules_hash ? to_hex(*found.rules_hash) : "",
                         found.signer ? to_text(*found.signer) : "", verified_karts(found)};
        const std::optional<Simulated>& simulated = found.simulated;
        return output.write({.verdict = verdict_constant(found.verdict),
                             .final_hash = simulated ? hash_state(simulated->race, simulated->state) : 0,
                             .reason = last_verified.reason.c_str(),
                             .rules_hash = last_verified.rules_hash.c_str(),
                             .signer = last_verified.signer.c_str(),
                             .kart_count = count_of(last_verified.karts)});
    });
}

kartstep_status kartstep_get_verified_kart(uint32_t index, kartstep_verified_kart* kart) {
    return guarded([&] {
        const std::vector<VerifiedKart>& karts = per_thread<VerifiedReplay>().karts;
        return Output{kart, "kart"}.write_item(karts, index, [](const VerifiedKart& own) {
            return kartstep_verified_kart{.rankable = flag(own.objections.empty()),
                                          .time_us = own.time,
                                          .time_lost_us = own.time_lost,
                                          .player_id = own.player_id.c_str(),
                                          .name = own.name.c_str(),
                                          .vehicle = own.vehicle.c_str(),
                                          .fingerprint = own.fingerprint.c_str(),
                                          .objections = own.objections.data(),
                                          .objection_count = count_of(own.objections),
                                          .vehicle_changed = flag(own.vehicle_changed),
                                          .player_id_size = count_of(own.player_id),
                                          .lap_count = count_of(own.times.laps),
                                          .lap_times_us = own.times.laps.data(),
                                          .splits_us = own.times.splits.data(),
                                          .split_count = count_of(own.times.splits)};
        });
    });
}
