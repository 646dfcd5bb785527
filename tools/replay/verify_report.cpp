#include "tools/replay/verify_report.hpp"

#include <fmt/format.h>

#include <cmath>
#include <set>

#include "base/paths.hpp"
#include "codec/text.hpp"
#include "content/changed_vehicles.hpp"
#include "report/race_report.hpp"
#include "report/takeover_report.hpp"
#include "tools/replay/verify_inputs.hpp"

namespace kartstep {
namespace {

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

std::string inputs_line(const InputStatistics& inputs) {
    return fmt::format(
        "        up to {} taps a second, {} evenly spaced; the stick has {} positions, and up to {} moves "
        "and {} "
        "reversals a second\n",
        inputs.taps, inputs.steady_taps, inputs.stick_positions, inputs.stick_moves, inputs.stick_reversals);
}

std::string run_words(const Submission& run) {
    return fmt::format("'{}' in {}", printable(run.name), printable(run.file));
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
        Kart kart{
            .index = standing.kart,
            .finished = standing.finished,
            .submission = submission_of(checked, standing.kart, info.player(standing.kart), path_text(path)),
            .objections = objections_to(checked, standing.kart),
            .json = replay_standing_json(run.race, run.state, standing, run.times[standing.kart], info,
                                         checked.time_lost)};
        kart.json.set("bot_ticks", run.assistance[standing.kart].bot_ticks)
            .set("commands", run.assistance[standing.kart].commands)
            .set("fingerprint", kart.submission.fingerprint)
            .set("inputs", input_statistics_json(run.inputs[standing.kart]));
        if (!kart.submission.by_bot) {
            kart.inputs_line = inputs_line(run.inputs[standing.kart]);
        }
        karts_.push_back(std::move(kart));
    }
}

void VerdictReport::enter(Ledger& ledger) {
    for (Kart& kart : karts_) {
        // Karts that never left the grid all have the same path.
        if (kart.finished && passed_) {
            kart.entry = ledger.enter(kart.submission);
        }
    }
}

std::size_t VerdictReport::consult(const Ledger& ledger) {
    std::size_t flagged = 0;
    for (Kart& kart : karts_) {
        if (kart.entry) {
            kart.copying = ledger.copying_of(kart.entry->run);
            for (const RunId other :
                 std::set<RunId>{kart.entry->revised.begin(), kart.entry->revised.end()}) {
                if (ledger.copying_of(other).value_or(Copying{}).original == kart.entry->run) {
                    kart.copies.push_back(ledger.submission(other));
                }
            }
        } else if (kart.finished) {
            kart.copying = ledger.copying_by(kart.submission);
        }
        if (kart.copying) {
            kart.original = ledger.submission(kart.copying->original);
            kart.objections.push_back(kart.copying->objection());
            ++flagged;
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
        Json similar;
        if (kart.copying) {
            similar = submission_json(kart.original);
            similar.set("share", kart.copying->share);
        }
        Json copies = Json::array();
        for (const Submission& copy : kart.copies) {
            copies.push(submission_json(copy));
        }
        kart.json.set("rankable", kart.objections.empty())
            .set("objections", std::move(objections))
            .set("copy_of",
                 kart.copying && kart.copying->is_same_path ? submission_json(kart.original) : Json{})
            .set("similar_to", std::move(similar))
            .set("copied_by", std::move(copies));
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
            text += kart.inputs_line;
        }
        const std::string who = fmt::format("kart {}, '{}',", kart.index, printable(kart.submission.name));
        if (kart.copying && kart.copying->is_same_path) {
            text += fmt::format("  resubmitted: {} drove the path of {}\n", who, run_words(kart.original));
        } else if (kart.copying) {
            text += fmt::format("  near-copy: {} repeats {:.0f}% of the steering of {}\n", who,
                                std::floor(100 * kart.copying->share), run_words(kart.original));
        }
        for (const Submission& copy : kart.copies) {
            text += fmt::format("  copied: {} has a better claim than {}\n", who, run_words(copy));
        }
    }
    return text;
}

}  // namespace kartstep
