#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <unordered_map>
#include <vector>

#include "replay/writer.hpp"
#include "server/room.hpp"

namespace kartstep {

struct RecorderSettings {
    std::optional<ServerKey> witness{};  ///< Signs each replay. Give the key that the server's gate has.
    TrackStorage tracks = TrackStorage::by_hash;
};

/// An observer that makes a replay of every race. A class that overrides the calls below must pass them on.
class Recorder : public RoomObserver {
public:
    Recorder() = default;
    explicit Recorder(const RecorderSettings& recording) : recording_{recording} {}

    void on_start(Room& room) override;
    void on_row(Room& room) override;
    void on_finish(Room& room, const std::shared_ptr<const RaceRecord>& record) override;

protected:
    /// The next bytes of the `.ksr` file of `room.occasion().info.race_id`: its header when the race starts,
    /// then whole chunks every two seconds, then its end.
    virtual void on_replay_bytes(const Room& room, Bytes bytes) = 0;
    /// After the last of them.
    virtual void on_recorded(const Room& room, std::shared_ptr<const RaceRecord> record) = 0;

private:
    void hand_out(const Room& room, ReplayWriter& writer);
    [[nodiscard]] const Bytes& packed_track(const Race& race);

    RecorderSettings recording_;
    std::unordered_map<const Room*, ReplayWriter> writers_;
    /// Packing holds up the thread's other rooms, so it is done once for each track.
    std::unordered_map<std::shared_ptr<const Track>, Bytes> packed_tracks_;
};

struct RecordedRace {
    std::shared_ptr<const RaceRecord> record;
    Bytes replay;
};

/// A recorder that keeps every race in memory, for a server that hosts only a few.
class RaceCollector : public Recorder {
public:
    using Recorder::Recorder;

    /// In the order in which they ended.
    [[nodiscard]] const std::vector<RecordedRace>& races() const { return races_; }

protected:
    void on_replay_bytes(const Room& room, Bytes bytes) override;
    void on_recorded(const Room& room, std::shared_ptr<const RaceRecord> record) override;

private:
    std::unordered_map<const Room*, Bytes> replays_;
    std::vector<RecordedRace> races_;
};

}  // namespace kartstep
