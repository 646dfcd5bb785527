#include "tools/replay/verify_report.hpp"

#include <fmt/format.h>

#include "base/paths.hpp"
#include "codec/text.hpp"
#include "content/changed_vehicles.hpp"
#include "replay/fingerprint.hpp"
#include "report/race_report.hpp"
#include "report/takeover_report.hpp"
#include "tools/replay/verify_inputs.hpp"

namespace kartstep {
namespace {

Submission submission_of(const std::filesystem::path& path, const Verification& checked, std::size_t kart) {
    const RaceInfo& info = checked.header->occasion.info;
    const Player player = info.player(kart);
    Hasher driver{"kartstep driver 1"};
    driver.add_bytes(bytes_of(player.id));
    driver.add_bytes(bytes_of(player.name));
    return {.fingerprint = fingerprint_text(checked.simulated->fingerprints[kart]),
            .driver = fingerprint_text(driver.digest()),
            .witnessed = checked.verdict == Verdict::witnessed,
            .name = player.name,
            .player_id = player.id,
            .race_id = info.race_id,
            .file = path_text(path)};
}

Json verdict_json(const std::filesystem::path& path, const Verification& checked, bool passed) {
    Json json;
    json.set("file", path_text(path))
        .set("verdict", verdict_name(checked.verdict))
        .set("reason", reason_with_hint(checked.verdict, checked.reason))
        .set("passed", passed)
        .set("rules_hash", checked.rules_hash ? to_hex(*checked.rules_hash) : Json{})
        .set("signer", checked.signer ? to_text(*checked.signer) : Json{});
    json.set("changed_vehicles",
             checked.header ? changed_vehicles_json(checked.header->setup) : Json::array());
    if (checked.differing) {
        json.set("first_tick", checked.differing->first).set("last_tick", checked.differing->last);
    }
    if (!checked.simulated) {
        json.set("final_hash", {});
        return json;
    }
    const Occasion& occasion = checked.header->occasion;
    json.set("room_kind", room_kind_names[static_cast<std::size_t>(occasion.room)])
        .set("strict", occasion.strict)
        .set("takeovers", takeovers_json(checked.takeovers))
        .set("started_at_ms", occasion.started_at != 0 ? Json{occasion.started_at} : Json{});
    set_race_keys(json, checked.simulated->race, checked.simulated->state, checked.simulated->times,
                  occasion.info, occasion.seed_is_fixed);
    // The header's is signed; the name in a track's file is not.
    json.set("track", checked.header->track_name);
    return json;
}

std::string ranking_words(const std::vector<Objection>& objections) {
    std::string words;
    for (const Objection objection : objections) {
        words.append(words.empty() ? "not ranked: " : ", ").append(objection_name(objection));
    }
    return words.empty() ? "may be ranked" : words;
}

}  // namespace

VerdictReport::VerdictReport(const std::filesystem::path& path, const Verification& checked,
                             const Expectations& expected)
    : passed_{expected.accepts(checked.verdict)},
      json_{verdict_json(path, checked, passed_)},
      verdict_line_{fmt::format("{}: {} ({})\n", printable(path_text(path)), verdict_name(checked.verdict),
                                printable(reason_with_hint(checked.verdict, checked.reason)))} {
    if (checked.header) {
        for (const std::string& name : changed_vehicle_names(checked.header->setup)) {
            verdict_line_ +=
                fmt::format("  changed: {} differs from the built-in vehicle of that name\n", name);
        }
    }
    if (!checked.simulated) {
        return;
    }
    verdict_line_ += takeovers_text(checked.takeovers);
    const Simulated& run = *checked.simulated;
    const RaceInfo& info = checked.header->occasion.info;
    details_ =
        fmt::format("{}Rules hash {}\n", race_text(run.race, run.state, info), to_hex(*checked.rules_hash));
    for (const Standing& standing : standings(run.race, run.state)) {
        Kart kart{.index = standing.kart,
                  .finished = standing.finished,
                  .submission = submission_of(path, checked, standing.kart),
                  .objections = objections_to(checked, standing.kart),
                  .json = replay_standing_json(run.race, run.state, standing, run.times[standing.kart], info,
                                               checked.time_lost)};
        kart.submission.rankable = kart.objections.empty();
        kart.json.set("bot_ticks", run.assistance[standing.kart].bot_ticks)
            .set("commands", run.assistance[standing.kart].commands)
            .set("fingerprint", kart.submission.fingerprint);
        karts_.push_back(std::move(kart));
    }
}

std::size_t VerdictReport::consult(Ledger& ledger) {
    std::size_t flagged = 0;
    for (Kart& kart : karts_) {
        // Karts that never left the grid all have the same path.
        if (!kart.finished) {
            continue;
        }
        kart.original = ledger.original_of(kart.submission);
        if (kart.original) {
            kart.objections.push_back(Objection::resubmitted);
            ++flagged;
        } else if (passed_) {
            ledger.add(kart.submission);
        }
    }
    return flagged;
}

std::string VerdictReport::json() && {
    Json results = Json::array();
    for (Kart& kart : karts_) {
        Json objections = Json::array();
        for (const Objection objection : kart.objections) {
            objections.push(objection_name(objection));
        }
        kart.json.set("rankable", kart.objections.empty())
            .set("objections", std::move(objections))
            .set("copy_of", kart.original ? submission_json(*kart.original) : Json{});
        results.push(std::move(kart.json));
    }
    return json_.set("results", std::move(results)).text() + '\n';
}

std::string VerdictReport::text(bool in_full) const {
    std::string text = in_full ? verdict_line_ + details_ : verdict_line_;
    for (const Kart& kart : karts_) {
        if (in_full) {
            text += fmt::format("Kart {:<2} path {}, {}\n", kart.index, kart.submission.fingerprint,
                                ranking_words(kart.objections));
        }
        if (kart.original) {
            text += fmt::format("  resubmitted: kart {}, '{}', drove the path of '{}' in {}\n", kart.index,
                                printable(kart.submission.name), printable(kart.original->name),
                                printable(kart.original->file));
        }
    }
    return text;
}

}  // namespace kartstep
