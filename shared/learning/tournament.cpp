#include "learning/tournament.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "batch/rotation.hpp"
#include "codec/error.hpp"
#include "codec/files.hpp"
#include "codec/text.hpp"
#include "race/state_fields.hpp"
#include "replay/replay_file.hpp"
#include "report/race_report.hpp"

namespace kartstep::learning {
namespace {

/// A race that needs no more decisions goes this far in a step, which is short enough for Ctrl-C.
constexpr std::uint32_t unattended_ticks = 256;

void check_policy_name(const std::string& name) {
    if (name.empty() || name.size() > name_bytes_max) {
        throw InputError{"policies", fmt::format("a name must have 1 to {} bytes, unlike '{}'",
                                                 name_bytes_max, printable(name))};
    }
    if (const std::optional<BotSkill> bot = bot_skill_from_text(name); bot && to_string(*bot) == name) {
        throw InputError{"policies", fmt::format("'{}' is the name of a built-in bot", name)};
    }
}

}  // namespace

Tournament::Tournament(const RaceRules& options, TournamentRules rules)
    : plan_{options},
      rules_{std::move(rules)},
      observation_version_{observation_version_for(plan_.base().race, rules_.observation_version)},
      waiting_(rules_.policies.size()) {
    for (const std::string& name : rules_.policies) {
        check_policy_name(name);
        contenders_.push_back({name, std::nullopt});
    }
    for (const BotSkill skill : options.bots) {
        contenders_.push_back({to_string(skill), skill});
    }
    if (contenders_.empty()) {
        contenders_.push_back({"expert", BotSkill::expert});
    }
    if (rules_.replays) {
        make_folder(*rules_.replays);
        check_writable(*rules_.replays);
    }
    analysis_ = std::make_shared<const TrackAnalysis>(plan_.base().track.track);
    refill();
}

Tournament::TournamentRace Tournament::start_race(std::uint64_t number) const {
    // The batch's race, with the karts assigned again so that the policies drive too.
    Setup setup = plan_.job(number).setup;
    const std::vector<std::size_t>& vehicles = plan_.base().vehicle_order;
    std::vector<std::size_t> drivers;
    Lineup lineup;
    for (const Pairing pairing :
         deal_grid(setup.seed - 1, setup.karts.size(), contenders_.size(), vehicles.size())) {
        setup.karts[drivers.size()].vehicle = static_cast<std::uint8_t>(vehicles[pairing.vehicle]);
        drivers.push_back(pairing.driver);
        lineup.push_back(contenders_[pairing.driver].bot);
    }
    mark_players(setup, lineup);
    Episode episode{analysis_,
                    value_or_throw(Race::create(std::move(setup), plan_.base().track.track), "the race"),
                    std::move(lineup)};
    if (!rules_.countdown) {
        episode.skip_countdown();
    }
    std::vector<Input> inputs(episode.learners().size());
    Timing timing{episode.race()};
    timing.record(episode.race(), episode.state());
    return {number, std::move(drivers), std::move(episode), std::move(timing), std::move(inputs)};
}

void Tournament::refill() {
    while (running_.size() < rules_.races_at_once && started_ < rules_.races) {
        running_.push_back(start_race(started_));
        ++started_;
    }
    for (std::vector<PolicyKart>& karts : waiting_) {
        karts.clear();
    }
    for (std::size_t index = 0; index < running_.size(); ++index) {
        const TournamentRace& race = running_[index];
        for (std::size_t learner = 0; learner < race.inputs.size(); ++learner) {
            const std::size_t kart = race.episode.learners()[learner];
            if (!race.episode.state().karts[kart].is_out()) {
                waiting_[race.drivers[kart]].push_back({index, learner});
            }
        }
    }
}

void Tournament::observe(std::size_t policy, std::span<float> values) const {
    const std::size_t size = observation_size(observation_version_);
    for (const PolicyKart kart : waiting_.at(policy)) {
        const Episode& episode = running_[kart.race].episode;
        episode.observe(episode.learners().subspan(kart.learner, 1), values.first(size));
        values = values.subspan(size);
    }
}

void Tournament::decide(std::size_t policy, std::span<const Input> inputs) {
    const std::vector<PolicyKart>& karts = waiting_.at(policy);
    if (inputs.size() != karts.size()) {
        throw InputError{"actions", fmt::format("{} were given for {} karts", inputs.size(), karts.size())};
    }
    for (std::size_t index = 0; index < karts.size(); ++index) {
        running_[karts[index].race].inputs[karts[index].learner] = inputs[index];
    }
}

void Tournament::step() {
    Events events;
    for (TournamentRace& race : running_) {
        const std::uint32_t ticks = race.episode.learners_done() ? unattended_ticks : rules_.ticks_per_step;
        for (std::uint32_t tick = 0; tick < ticks && !race.episode.state().over(); ++tick) {
            race.episode.advance(race.inputs, events);
            race.timing.record(race.episode.race(), race.episode.state());
        }
        if (race.episode.state().over()) {
            ended_.emplace(race.number, race);
        }
    }
    std::erase_if(running_, [](const TournamentRace& race) { return race.episode.state().over(); });
    refill();
}

std::optional<std::string> Tournament::take_result() {
    const auto found = ended_.find(taken_);
    if (found == ended_.end()) {
        return std::nullopt;
    }
    const Episode& episode = found->second.episode;
    const Race& race = episode.race();
    std::vector<std::string> names;
    RaceInfo info;
    for (const std::size_t driver : found->second.drivers) {
        const Contender& contender = contenders_[driver];
        names.push_back(contender.name);
        info.players.push_back({.name = contender.bot ? contender.name + " bot" : contender.name});
    }
    if (rules_.replays) {
        const std::string hash = to_hex(hash_state(race, episode.state()));
        write_output(*rules_.replays / fmt::format("{:06}-{}.ksr", race.setup().seed, hash), replay_file,
                     episode.replay(info));
    }
    tally_.add(kart_results(race, episode.state(), names));
    std::string line = race_json(race, episode.state(), found->second.timing.karts(), info).text();
    ended_.erase(found);
    ++taken_;
    return line;
}

}  // namespace kartstep::learning
