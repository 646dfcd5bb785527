#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.hpp"
#include "base/output_file.hpp"
#include "math/result.hpp"
#include "race/row.hpp"
#include "race/setup.hpp"

// What a client knew when it fell out of step, for `kartstep replay diff`. docs/replays.md has the
// format.

namespace kartstep {

inline constexpr FileKind desync_dump_file{.name = "a desync dump", .mark = "\x89KSD\r\n\x1a"};
inline constexpr std::uint8_t desync_dump_version = 1;
/// Packed or unpacked.
inline constexpr std::size_t desync_dump_bytes_max = std::size_t{32} << 20;
/// A snapshot's rows and then a datagram's come to fewer.
inline constexpr std::size_t desync_dump_states_max = 512;

/// Every state from the last that passed a hash check, or came in a snapshot, to the one that failed.
struct DesyncDump {
    Setup setup;
    std::uint32_t first_tick = 0;
    /// By `flatten_state`, one a tick. They are kept as they were, even if out of range.
    std::vector<std::vector<std::int64_t>> states;
    std::vector<Row> rows;          ///< Those that lie between the states: one fewer.
    std::uint32_t server_hash = 0;  ///< The low half of what the last state's hash should have been.
};

struct SavedDesync {
    DesyncDump dump;
    std::string race_id;
};

/// The bytes of a `.ksd` file. `race_id`, from the session's `info`, says which replay goes with it.
[[nodiscard]] Bytes encode_desync_dump(const DesyncDump& dump, std::string_view race_id);

/// Whether the bytes start as a dump of any version does.
[[nodiscard]] bool is_desync_dump(ByteView file);

/// Safe on any bytes.
[[nodiscard]] Result<SavedDesync> decode_desync_dump(ByteView file);

}  // namespace kartstep
