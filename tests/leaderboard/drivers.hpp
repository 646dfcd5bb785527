#pragma once

#include <optional>
#include <vector>

#include "local/content.hpp"
#include "local/race_plan.hpp"
#include "local/row_filler.hpp"
#include "math/random.hpp"
#include "race/step.hpp"
#include "replay/writer.hpp"

// Solo laps by honest drivers of several kinds, and what a cheat makes of them.

namespace kartstep::test {

/// An input for each tick, the countdown's included.
using Inputs = std::vector<Input>;

enum class Hands : std::uint8_t {
    bot,       ///< A bot's own inputs.
    pad,       ///< With a wandering error.
    keyboard,  ///< Left, right or nothing, held for a few ticks at a time.
};

enum class Disguise : std::uint8_t {
    scattered,
    bursts,
    periodic,
    delay,
    dither,
    zigzag,
    buttons,
    edges,  ///< The stick's sharpest moves come a tick early or late.
    all,
    count
};

class SoloLap {
public:
    explicit SoloLap(const std::string& track = "meadow", const std::string& vehicle = "dkr/diddy")
        : plan_{make_race({.track = track, .vehicles = {vehicle}, .karts = 1, .laps = 1}, LoadedContent{})},
          line_{plan_.race.track()} {}

    [[nodiscard]] const Race& race() const { return plan_.race; }

    /// A driver who follows the advice of a bot with a strength and a seed of its own. Empty if they fail.
    [[nodiscard]] std::optional<Inputs> drive(Hands hands, std::uint64_t seed) const {
        Random random{seed, 1};
        Setup setup = race().setup();
        setup.seed = seed;
        const Race bots_race = *Race::create(setup, race().shared_track());
        const BotSkill skill = bot_skill(Fixed::ratio(random.between(30, 70), 100));
        const std::int64_t threshold = random.between(25, 45);
        const std::int64_t hold_max = random.between(2, 10);
        RowFiller adviser{line_};
        std::int64_t error = 0;
        std::int64_t hold = 0;
        std::int8_t key = 0;
        return race_with([&](const RaceState& state) {
            Input input = adviser.input(bots_race, state, 0, Control::bot(skill));
            error = error * 3 / 4 + random.between(-12, 12);
            if (hands == Hands::pad) {
                input.x = axis(input.x + error);
            } else if (hands == Hands::keyboard) {
                const std::int8_t wanted = axis(std::abs(input.x + error) < threshold ? 0 : input.x * 127);
                if (--hold <= 0 && wanted != key) {
                    key = wanted;
                    hold = random.between(1, hold_max);
                }
                input.x = key;
            }
            return input;
        });
    }

    /// The first that finishes, of each kind of hands in turn. `seed` moves on past it.
    [[nodiscard]] Inputs next_lap(std::uint64_t& seed) const {
        for (;;) {
            ++seed;
            if (std::optional<Inputs> inputs = drive(static_cast<Hands>(seed % 3), seed)) {
                return *std::move(inputs);
            }
        }
    }

    /// The inputs played back, and then A held. Empty if that does not finish.
    [[nodiscard]] std::optional<Inputs> play(const Inputs& inputs) const {
        return race_with([&](const RaceState& state) {
            return state.tick < inputs.size() ? inputs[state.tick] : Input{.buttons = button::a};
        });
    }

    /// Of a lap that finishes, by one who drove it all.
    [[nodiscard]] Bytes replay(const Inputs& inputs, const Occasion& occasion = {},
                               const std::optional<ServerKey>& witness = {}) const {
        ReplayWriter writer{race(), occasion};
        RaceState state = initial_state(race());
        Events events;
        for (const Input input : inputs) {
            step(race(), state, {.inputs = {input}}, events);
            writer.add({.inputs = {input}}, state);
        }
        writer.finish(state, "", witness);
        return writer.take();
    }

    /// At most 5% of the inputs are changed at will, and the rest only disguised.
    [[nodiscard]] Inputs disguise(Inputs inputs, Disguise kind, Random& random) const {
        const auto start = static_cast<std::int64_t>(race().setup().countdown_ticks);
        const std::int64_t edits = (std::ssize(inputs) - start) / 20;
        const auto anywhere = [&] { return random.between(start, std::ssize(inputs) - 4); };
        const auto edit = [&](std::int64_t tick) {
            inputs.begin()[tick].x = axis(random.between(-127, 127));
        };
        const auto has = [&](Disguise part) { return kind == part || kind == Disguise::all; };
        for (std::int64_t i = 0, burst = 0; i < edits; ++i) {
            burst = i % 3 == 0 ? anywhere() : burst + 1;
            if (has(Disguise::scattered)) {
                edit(anywhere());
            } else if (kind == Disguise::bursts || kind == Disguise::periodic) {
                edit(kind == Disguise::bursts ? burst : start + 20 * i + 7);
            }
        }
        for (std::int64_t tick = start + 1, left = edits;
             kind == Disguise::edges && left > 0 && tick < std::ssize(inputs); ++tick) {
            const auto after = inputs.begin() + tick;
            if (std::abs(after[0].x - after[-1].x) >= 32 && random.chance(2, 3)) {
                const bool is_late = random.chance(1, 2);
                after[is_late ? 0 : -1].x = after[is_late ? -1 : 0].x;
                ++tick;
                --left;
            }
        }
        const std::int64_t dither = has(Disguise::dither) ? random.between(1, 4) : 0;
        std::int64_t zigzag = kind == Disguise::zigzag ? random.between(1, 10) : 0;
        for (Input& input : inputs) {
            input.x = axis(input.x + random.between(-dither, dither) + (zigzag *= -1));
            input.buttons |= static_cast<std::uint16_t>(has(Disguise::buttons) ? random.next() << 5 : 0);
        }
        if (has(Disguise::delay)) {
            const std::int64_t at = random.chance(1, 2) ? 0 : anywhere();
            const Input repeated = inputs.begin()[at];
            inputs.insert(inputs.begin() + at, static_cast<std::size_t>(at == 0 ? random.between(1, 45) : 1),
                          repeated);
        }
        return inputs;
    }

private:
    static std::int8_t axis(std::int64_t value) {
        return static_cast<std::int8_t>(std::clamp<std::int64_t>(value, -127, 127));
    }

    [[nodiscard]] std::optional<Inputs> race_with(const auto& choose) const {
        Inputs inputs;
        RaceState state = initial_state(race());
        for (Events events; !state.over();) {
            step(race(), state, {.inputs = {inputs.emplace_back(choose(state))}}, events);
        }
        return state.karts[0].progress.finished ? std::optional{inputs} : std::nullopt;
    }

    RacePlan plan_;
    RacingLine line_;
};

}  // namespace kartstep::test
