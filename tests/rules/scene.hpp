#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <utility>
#include <vector>

#include "race/exact_chassis.hpp"
#include "rules/file_rules.hpp"
#include "tests/support/simulation.hpp"

namespace kartstep::test {

/// A hit that is counted, and moves no kart.
inline HitSpec tap() {
    return {{{EffectKind::slow, 0.1_fx, 0.1_fx}}};
}

/// Its one box gives the first item.
inline GameFile game_of(std::vector<ItemSpec> items, GameFile game = {}) {
    for (std::size_t i = 0; i < items.size(); ++i) {
        items[i].appearance.name = std::string(1, static_cast<char>('a' + i));
    }
    game.items = std::move(items);
    game.boxes = {{.appearance = {"box"}, .gives = {{"a"}}}};
    return game;
}

/// A game to play by hand. Karts stand on the grid, the first in the lead, until they are placed.
class Scene : public Simulation {
public:
    Scene(const GameFile& file, Setup setup, TrackData data = plain_data())
        : Simulation{std::move(data), with_game(std::move(setup), file)}, file_{file} {}

    /// With a kart at each point of the ground plan, facing +Z.
    Scene(const GameFile& file, const std::vector<Vec2>& places, TrackData data = plain_data())
        : Scene{file, setup_for(places.size(), laps_max), std::move(data)} {
        for (std::size_t index = 0; index < places.size(); ++index) {
            put(index, places[index]);
        }
    }

    /// Facing +Z, whatever its model.
    void put(std::size_t index, Vec2 ground) {
        place(index, at_height(ground, {}), 0_fx);
        set_down_exact(race, index, kart(index));
    }

    [[nodiscard]] FileState& own() {
        const std::array<KartTick, karts_max> idle{};
        RulesContext context{race, state, idle, latest};
        return FileRules::state_of(context);
    }

    void give(std::size_t index, std::size_t item = 0) {
        own().hands[index].item = static_cast<std::uint8_t>(item);
        own().hands[index].count = file_.items[item].count;
    }

    /// Two ticks: the kart's item button goes down and up.
    void press(std::size_t index, std::int8_t stick_y = 0) {
        Row row;
        row.inputs[index] = {0, stick_y, button::item};
        step(row);
        step({});
    }

    void use(std::size_t index, std::size_t item = 0, std::int8_t stick_y = 0) {
        give(index, item);
        press(index, stick_y);
    }

    void wait(int ticks) { run(ticks, {}); }

    /// Taken by each kart.
    [[nodiscard]] std::vector<int> hits() const {
        std::vector<int> counts;
        counts.reserve(race.kart_count());
        for (std::size_t index = 0; index < race.kart_count(); ++index) {
            counts.push_back(state.karts[index].tally.hits_taken);
        }
        return counts;
    }

    /// The karts, best first.
    [[nodiscard]] std::vector<int> order() const {
        std::vector<int> karts;
        for (const Standing& row : standings(race, state)) {
            karts.push_back(row.kart);
        }
        return karts;
    }

    /// The tick of the first such event, or -1.
    [[nodiscard]] std::int64_t first_tick(EventKind kind) const {
        const auto found = std::ranges::find(history, kind, &Event::kind);
        return found != history.end() ? std::int64_t{found->tick} : -1;
    }

    [[nodiscard]] KartView view(std::size_t index = 0) const {
        return race.rules().view_of(race, state, index);
    }

    [[nodiscard]] std::vector<GameObject> objects() const {
        std::vector<GameObject> all;
        race.rules().list_objects(race, state, {}, all);
        return all;
    }

private:
    static Setup with_game(Setup setup, const GameFile& file) {
        setup.game = must(compile("test", file));
        // So that a bare track gets no rows of boxes.
        setup.pickups[static_cast<std::size_t>(PickupKind::boost)] = false;
        return setup;
    }

    GameFile file_;
};

using Counts = std::vector<int>;
using Places = std::vector<Vec2>;

}  // namespace kartstep::test
