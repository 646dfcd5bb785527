#include "codec/snapshot_codec.hpp"

#include <fmt/format.h>

#include "codec/integers.hpp"
#include "race/state_fields.hpp"

namespace kartstep {
namespace {

constexpr std::size_t hash_bytes = 8;

}  // namespace

Bytes encode_snapshot(const Race& race, const RaceState& state) {
    const Bytes fields = pack_integers(flatten_state(race, state));
    Bytes bytes;
    append_little_endian(bytes, hash_state(race, state), hash_bytes);
    bytes.insert(bytes.end(), fields.begin(), fields.end());
    return bytes;
}

Result<RaceState> decode_snapshot(const Race& race, ByteView bytes) {
    if (bytes.size() < hash_bytes || bytes.size() > snapshot_bytes_max) {
        return Problem{fmt::format("a snapshot has {} to {} bytes, not {}", hash_bytes, snapshot_bytes_max,
                                   bytes.size())};
    }
    const Result<std::vector<std::int64_t>> values = unpack_integers(bytes.subspan(hash_bytes));
    if (!values) {
        return values.problem();
    }
    Result<RaceState> state = restore_state(race, *values);
    if (state && hash_state(race, *state) != read_little_endian(bytes.first(hash_bytes))) {
        return Problem{"the snapshot does not match its own hash"};
    }
    return state;
}

}  // namespace kartstep
