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
    if (std::ranges::count(bot_skill_names, name) != 0) {
        throw InputError{"policies", fmt::format("'{}' is the name of a built-in bot", name)};
    }
}

}  // namespace

Tournament::Tournament(const RaceRules& options, TournamentRules rules)
    : plan_{options}, rules_{std::move(rules)}, seats_(rules_.policies.size()) {
    for (const std::string& name : rules_.policies) {
        check_policy_name(name);
        contenders_.push_back({name, std::nullopt});
    }
    for (const BotSkill skill : options.bots) {
        contenders_.push_back({std::string{bot_skill_names[static_cast<std::size_t>(skill)]}, skill});
    }
    if (contenders_.empty()) {
        contenders_.push_back({"expert", BotSkill::expert});
    }
    if (rules_.replays) {
        make_folder(*rules_.replays);
        check_writable(*rules_.replays);
    }
    venue_ = std::make_shared<const Venue>(plan_.base().race.track());
    refill();
}

Tournament::Heat Tournament::start_heat(std::uint64_t number) const {
    // The batch's race, dealt again with the policies among the drivers.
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
    Episode episode{venue_,
                    value_or_throw(Race::create(std::move(setup), plan_.base().track.track), "the race"),
                    std::move(lineup)};
    episode.skip_countdown();
    std::vector<Input> inputs(episode.learners().size());
    return {number, std::move(drivers), std::move(episode), std::move(inputs)};
}

void Tournament::refill() {
    while (running_.size() < rules_.races_at_once && started_ < rules_.races) {
        running_.push_back(start_heat(started_));
        ++started_;
    }
    for (std::vector<Seat>& seats : seats_) {
        seats.clear();
    }
    for (std::size_t index = 0; index < running_.size(); ++index) {
        const Heat& heat = running_[index];
        for (std::size_t learner = 0; learner < heat.inputs.size(); ++learner) {
            const std::size_t kart = heat.episode.learners()[learner];
            if (!heat.episode.state().karts[kart].progress.finished) {
                seats_[heat.drivers[kart]].push_back({index, learner});
            }
        }
    }
}

void Tournament::observe(std::size_t policy, std::span<float> values) const {
    for (const Seat seat : seats_.at(policy)) {
        const Episode& episode = running_[seat.heat].episode;
        venue_->observer.observe(episode.race(), episode.state(), episode.learners()[seat.learner],
                                 values.first<observation_size>());
        values = values.subspan(observation_size);
    }
}

void Tournament::decide(std::size_t policy, std::span<const Input> inputs) {
    const std::vector<Seat>& seats = seats_.at(policy);
    if (inputs.size() != seats.size()) {
        throw InputError{"actions", fmt::format("{} were given for {} karts", inputs.size(), seats.size())};
    }
    for (std::size_t index = 0; index < seats.size(); ++index) {
        running_[seats[index].heat].inputs[seats[index].learner] = inputs[index];
    }
}

void Tournament::step() {
    Events events;
    for (Heat& heat : running_) {
        const std::uint32_t ticks = heat.episode.learners_done() ? unattended_ticks : rules_.ticks_per_step;
        for (std::uint32_t tick = 0; tick < ticks && !heat.episode.state().over(); ++tick) {
            heat.episode.advance(heat.inputs, events);
        }
        if (heat.episode.state().over()) {
            ended_.emplace(heat.number, heat);
        }
    }
    std::erase_if(running_, [](const Heat& heat) { return heat.episode.state().over(); });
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
    std::string line = race_json(race, episode.state(), info).text();
    ended_.erase(found);
    ++taken_;
    return line;
}

}  // namespace kartstep::learning
