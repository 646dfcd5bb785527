#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "net/address.hpp"
#include "net/messages.hpp"
#include "net/time.hpp"
#include "race/race.hpp"
#include "race/state.hpp"
#include "race/timing.hpp"
#include "replay/replay.hpp"
#include "server/rooms/intake.hpp"

// What a shard tells about itself: plain values, which may cross threads.

namespace kartstep {

enum class RoomPhase : std::uint8_t { lobby, loading, racing, results, closed };
inline constexpr std::array<std::string_view, 5> room_phase_names{"lobby", "loading", "racing", "results",
                                                                  "closed"};

/// A race that has ended or been stopped.
struct RaceRecord {
    std::string room;
    RaceNumber number = 1;
    Race race;
    RaceState state;
    Occasion occasion;                  ///< Its `info` has the race's id and the players.
    std::vector<SeatStatistics> seats;  ///< Of the first karts, which are the players'.
    std::string stop_reason;            ///< Empty if the race ran to its end.
    /// For each kart, how much longer than its ticks the race really took, from the start signal until that
    /// kart finished or the race ended. A server that stalls or runs slow loses time.
    std::array<Duration, karts_max> time_lost{};
    std::vector<KartTimes> times{};     ///< For each kart.
    std::vector<Takeover> takeovers{};  ///< The occasion has the players who started.
    std::optional<CupTable> cup{};      ///< After this race.
};

/// Who is in a room. The name and the data are the client's own, unless it had a token.
struct MemberInfo {
    MemberId id = 0;
    Player player;
    std::size_t seats = 0;  ///< 0 for a spectator.
    Bytes karts;            ///< One for each seat, from the race's offer until the next lobby.
    bool has_token = false;
};

struct MemberStatus {
    MemberInfo info;
    bool connected = false;
    bool ready = false;
    Address address;  ///< From here to `rollback_depth`, only while it is connected.
    Duration round_trip{};
    std::uint32_t loss = 0;            ///< The recent share of its datagrams that never came, in 65,536ths.
    Duration input_margin{};           ///< How long before its row the newest input came; negative if late.
    std::uint32_t rollback_depth = 0;  ///< In ticks, as the client reports it.
    SeatStatistics inputs;             ///< Of its karts in this race, summed.
    Bytes teams{};                     ///< One for each seat; none in a room without teams.
};

struct RoomStatus {
    std::string id;
    RoomPhase phase = RoomPhase::lobby;
    bool quick_match = false;
    bool strict = false;
    std::string track_name;
    int laps = 0;
    std::size_t karts = 0;
    std::size_t seats = 0;
    std::size_t free_seats = 0;
    RaceNumber race = 1;
    std::uint32_t races = 0;  ///< As in `RoomSpec`.
    std::string race_id;      ///< Empty in the lobby.
    std::uint32_t tick = 0;
    std::vector<MemberStatus> members;
    std::shared_ptr<const RaceRecord> last_race;  ///< Null until one has ended.
    bool is_private = false;
    MemberId host = 0;
    Bytes data{};
    std::optional<CupTable> cup{};
};

/// How long after its time each row was committed.
struct LatenessHistogram {
    /// Bucket i counts what is above edge i - 1 and at most edge i; the last, what is above them all.
    static constexpr std::array<Duration, 9> edges{Duration{250},    Duration{500},    Duration{1'000},
                                                   Duration{2'000},  Duration{5'000},  Duration{10'000},
                                                   Duration{20'000}, Duration{50'000}, Duration{100'000}};

    void add(Duration lateness) {
        std::size_t bucket = 0;
        while (bucket < edges.size() && lateness > edges[bucket]) {
            ++bucket;
        }
        ++counts[bucket];
        sum += lateness;
    }

    std::array<std::uint64_t, edges.size() + 1> counts{};
    Duration sum{};
};

struct ShardStatistics {
    // Gauges.
    std::uint64_t rooms = 0;
    std::uint64_t races_running = 0;
    std::uint64_t players = 0;  ///< Connections with seats.
    std::uint64_t spectators = 0;

    // Counters, which never fall.
    std::uint64_t rooms_opened = 0;
    std::uint64_t races_started = 0;
    std::uint64_t races_finished = 0;
    std::uint64_t races_stopped = 0;
    std::uint64_t joins = 0;
    std::uint64_t rejoins = 0;
    std::uint64_t refusals = 0;
    std::uint64_t kicks = 0;
    std::uint8_t stride = 1;  ///< Now: the ticks between a player's datagrams.
    std::uint64_t ticks = 0;
    std::uint64_t clock_shifts = 0;  ///< Times that a race was held up, because the server was.
    std::uint64_t inputs_due = 0;    ///< These three as in `SeatStatistics`.
    std::uint64_t inputs_late = 0;
    std::uint64_t takeovers = 0;
    std::uint64_t snapshots = 0;
    std::uint64_t bad_payloads = 0;   ///< Messages and `Up`s that no honest client sends.
    LatenessHistogram tick_lateness;  ///< Strict rooms have none.
    std::uint64_t kart_ticks = 0;
};

}  // namespace kartstep
