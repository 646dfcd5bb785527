#include "replay/desync_dump.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "codec/compression.hpp"
#include "codec/digest.hpp"
#include "codec/integers.hpp"
#include "codec/row_codec.hpp"
#include "codec/setup_codec.hpp"
#include "codec/snapshot_codec.hpp"

namespace kartstep {
namespace {

constexpr std::string_view dump_magic = desync_dump_file.mark;
constexpr std::size_t dump_preamble_bytes = dump_magic.size() + 1;
constexpr std::size_t dump_checksum_bytes = 8;
constexpr std::size_t dump_number_bytes = 4;

/// The parts of the content. The states follow them.
enum DumpPart : std::uint8_t { setup_part, first_tick_part, server_hash_part, rows_part, first_state_part };

std::uint64_t dump_checksum(ByteView bytes) {
    Hasher hasher{"kartstep desync dump"};
    hasher.add_bytes(bytes);
    const Digest digest = hasher.digest();
    return read_little_endian(ByteView{digest}.first(dump_checksum_bytes));
}

void append_part(Bytes& content, ByteView part) {
    append_little_endian(content, part.size(), dump_number_bytes);
    content.insert(content.end(), part.begin(), part.end());
}

void append_number_part(Bytes& content, std::uint32_t number) {
    append_little_endian(content, dump_number_bytes, dump_number_bytes);
    append_little_endian(content, number, dump_number_bytes);
}

std::uint32_t leading_number(ByteView bytes) {
    return static_cast<std::uint32_t>(
        read_little_endian(bytes.first(std::min(bytes.size(), dump_number_bytes))));
}

Result<std::vector<ByteView>> split_parts(ByteView content) {
    std::vector<ByteView> parts;
    while (!content.empty()) {
        const std::size_t size = leading_number(content);
        if (content.size() < dump_number_bytes || size > content.size() - dump_number_bytes) {
            return Problem{"a part of the dump runs past its end"};
        }
        if (parts.size() == first_state_part + desync_dump_states_max) {
            return Problem{fmt::format("the dump has more than {} states", desync_dump_states_max)};
        }
        if (parts.size() >= first_state_part && size > snapshot_bytes_max) {
            return Problem{fmt::format("a state in the dump has more than {} bytes", snapshot_bytes_max)};
        }
        parts.push_back(content.subspan(dump_number_bytes, size));
        content = content.subspan(dump_number_bytes + size);
    }
    if (parts.size() <= first_state_part) {
        return Problem{"the dump has no state"};
    }
    return parts;
}

Result<SavedDesync> read_parts(std::span<const ByteView> parts) {
    const Result<SetupAndInfo> race = decode_setup(parts[setup_part]);
    if (!race) {
        return race.problem();
    }
    const std::span<const ByteView> states = parts.subspan(first_state_part);
    Result<std::vector<Row>> rows =
        decode_rows(parts[rows_part], states.size() - 1, race->setup.karts.size());
    if (!rows) {
        return rows.problem();
    }
    DesyncDump dump{.setup = race->setup,
                    .first_tick = leading_number(parts[first_tick_part]),
                    .rows = *std::move(rows),
                    .server_hash = leading_number(parts[server_hash_part])};
    if (dump.first_tick > ticks_max) {
        return Problem{"the dump starts later than any race ends"};
    }
    for (const ByteView state : states) {
        Result<std::vector<std::int64_t>> values = unpack_integers(state);
        if (!values) {
            return values.problem();
        }
        dump.states.push_back(*std::move(values));
    }
    return SavedDesync{std::move(dump), race->info.race_id};
}

}  // namespace

Bytes encode_desync_dump(const DesyncDump& dump, std::string_view race_id) {
    Bytes content;
    append_part(content, encode_setup(dump.setup, {.race_id = std::string{race_id}}));
    append_number_part(content, dump.first_tick);
    append_number_part(content, dump.server_hash);
    append_part(content, encode_rows(dump.rows, dump.setup.karts.size()));
    for (const std::vector<std::int64_t>& state : dump.states) {
        append_part(content, pack_integers(state));
    }
    Bytes file(dump_preamble_bytes, desync_dump_version);
    std::ranges::copy(bytes_of(dump_magic), file.begin());
    std::ranges::copy(compress(content), std::back_inserter(file));
    append_little_endian(file, dump_checksum(file), dump_checksum_bytes);
    return file;
}

bool is_desync_dump(ByteView file) {
    return text_of(file).starts_with(dump_magic);
}

Result<SavedDesync> decode_desync_dump(ByteView file) {
    if (!is_desync_dump(file) || file.size() < dump_preamble_bytes + dump_checksum_bytes) {
        return Problem{"it is no desync dump, or only the start of one"};
    }
    if (const int version = file[dump_magic.size()]; version != desync_dump_version) {
        return Problem{
            fmt::format("the dump has version {}, and this build reads {}", version, desync_dump_version)};
    }
    const ByteView checked = file.first(file.size() - dump_checksum_bytes);
    if (dump_checksum(checked) != read_little_endian(file.last(dump_checksum_bytes))) {
        return Problem{"the dump is damaged or cut short"};
    }
    const Result<Bytes> content = decompress(checked.subspan(dump_preamble_bytes), desync_dump_bytes_max);
    const Result<std::vector<ByteView>> parts = content ? split_parts(*content) : content.problem();
    return parts ? read_parts(*parts) : parts.problem();
}

}  // namespace kartstep
