#pragma once

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "replay/writer.hpp"
#include "server/room.hpp"

namespace kartstep {

/// An observer that makes a replay of every race. A class that overrides the calls below must pass them on.
class Recorder : public RoomObserver {
public:
    void on_start(const Room& room) override;
    void on_row(const Room& room) override;
    void on_finish(const Room& room) final;

protected:
    /// The bytes of a `.ksr` file, once the race is over or has been abandoned.
    virtual void on_recorded(const Room& room, Bytes replay) = 0;
    /// For `Occasion::started_at`.
    [[nodiscard]] virtual std::int64_t wall_time_ms() const { return 0; }

private:
    std::map<std::uint64_t, ReplayWriter> writers_;  ///< By room number.
};

struct RecordedRace {
    Match match;
    RaceInfo info;
    Bytes replay;
};

/// A recorder that keeps every race in memory, for a server that hosts only a few.
class RaceCollector : public Recorder {
public:
    /// In the order in which they ended.
    [[nodiscard]] const std::vector<RecordedRace>& races() const { return races_; }

protected:
    void on_recorded(const Room& room, Bytes replay) override {
        races_.push_back({room.match(), room.info(), std::move(replay)});
    }

private:
    std::vector<RecordedRace> races_;
};

}  // namespace kartstep
