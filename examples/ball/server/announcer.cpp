// What only the server does: it announces each goal to the room, and logs the final score.

#include <fmt/format.h>

#include <cstddef>
#include <cstdio>
#include <kartstep/race/rules.hpp>
#include <kartstep/server/linked_observer.hpp>
#include <memory>
#include <string>

namespace kartstep {
namespace {

std::string score_line(const Race& race, const RaceState& state) {
    return fmt::format("{} to {}", team_score(race, state, 1), team_score(race, state, 2));
}

/// The same server may host other games.
bool plays_ball(const Race& race) {
    return race.setup().game.id == "example.ball";
}

class Announcer final : public RoomObserver {
public:
    void on_row(Room& room) override {
        const Match& match = room.match();
        for (const Event& event : match.events()) {
            if (event.kind == EventKind::score && plays_ball(match.race())) {
                const std::string news = "Goal! " + score_line(match.race(), match.state());
                room.broadcast(bytes_of(news));
            }
        }
    }

    void on_finish(Room& room, const std::shared_ptr<const RaceRecord>& record) override {
        // Other rooms wait for this thread: hand anything slower, such as a database, to one of your own.
        if (plays_ball(record->race)) {
            const std::string line =
                fmt::format("full time in {}: {}\n", room.id(), score_line(record->race, record->state));
            std::fputs(line.c_str(), stderr);
        }
    }
};

}  // namespace

std::unique_ptr<RoomObserver> linked_observer(std::size_t /*shard*/) {
    return std::make_unique<Announcer>();
}

}  // namespace kartstep
