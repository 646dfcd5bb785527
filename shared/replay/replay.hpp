#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "codec/digest.hpp"
#include "codec/setup_codec.hpp"
#include "codec/signature.hpp"
#include "codec/takeover.hpp"
#include "race/row.hpp"
#include "race/standings.hpp"

// What a `.ksr` file says. docs/replays.md describes how it is stored.

namespace kartstep {

/// Ticks from one stored state hash to the next.
inline constexpr std::uint32_t state_hash_period = ticks_per_second;

/// In which a server signs `Claim::digest`.
inline constexpr std::string_view replay_signature_domain = "kartstep replay signature 1";

/// Who could enter the race.
enum class RoomKind : std::uint8_t { local, open, token };
inline constexpr std::array<std::string_view, 3> room_kind_names{"local", "open", "token"};

/// All that is known about a race beside its setup and its rows.
struct Occasion {
    RaceInfo info;
    std::int64_t started_at = 0;  ///< Milliseconds since 1970 in UTC; 0 if unknown.
    RoomKind room = RoomKind::local;
    bool strict = false;         ///< The room waited for inputs instead of keeping time.
    bool seed_is_fixed = false;  ///< The rules name the seed, as a time trial's do: see `rules_hash`.

    friend bool operator==(const Occasion&, const Occasion&) = default;
};

struct ReplayHeader {
    Setup setup;
    std::string track_name;  ///< For people: a track is found by its hash.
    Occasion occasion;
};

/// The result as the file has it. Only a simulation says whether it is true.
struct Claim {
    RaceEnd end = RaceEnd::running;  ///< `running` if the race was stopped.
    std::string stop_reason;
    std::uint64_t final_hash = 0;
    std::vector<Standing> standings;
    Digest digest{};                       ///< By `RunningDigest`.
    std::optional<Signature> signature{};  ///< Of `digest`. Reading does not check it.
    /// For each kart, how much longer than its ticks the race really took, from the start signal to its
    /// finish. Empty if nobody measured it.
    std::vector<Microseconds> time_lost{};
};

struct Replay {
    ReplayHeader header;
    std::optional<Bytes> embedded_track;  ///< For `decode_track`.
    std::vector<Row> rows;
    std::vector<std::uint64_t> state_hashes;  ///< At ticks 30, 60 and so on, as far as the rows go.
    std::optional<Claim> claim;               ///< Empty if the file stops short.
    std::vector<Takeover> takeovers{};        ///< In order. The header has the players who started.
};

/// BLAKE2b over all that a replay says, whichever way it is cut into chunks and compressed: what a server
/// signs. The track is in it by its hash.
class RunningDigest {
public:
    explicit RunningDigest(const ReplayHeader& header);

    void add_row(const Row& row);
    /// After every `state_hash_period` rows.
    void add_state_hash(std::uint64_t hash);
    /// In their own order, at any point among the rows.
    void add_takeover(const Takeover& takeover);

    /// With every field of the claim but its own digest and signature.
    [[nodiscard]] Digest finish(const Claim& claim) const;

private:
    Hasher hasher_{"kartstep replay 1"};
    std::size_t kart_count_;
    Bytes scratch_;
    std::optional<Hasher> takeovers_;
};

/// Whether the claim's digest is that of all else that the replay says. Nothing is raced.
[[nodiscard]] bool has_true_digest(const Replay& replay);

/// The key that has signed all that the replay says, if any has. Nothing is raced.
[[nodiscard]] std::optional<PublicKey> signer_of(const Replay& replay);

}  // namespace kartstep
