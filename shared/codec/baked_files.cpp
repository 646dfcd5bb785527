#include <fmt/format.h>

#include <algorithm>
#include <string>

#include "baked_generated.h"
#include "codec/digest.hpp"
#include "codec/game_codec.hpp"
#include "codec/setup_codec.hpp"
#include "codec/setup_tables.hpp"
#include "codec/vehicle_codec.hpp"

// Baked games and baked vehicles, which have one container.

namespace kartstep {
namespace {

constexpr std::uint32_t baked_format_version = 1;

Digest baked_checksum(ByteView table) {
    Hasher hasher{"kartstep baked 1"};
    hasher.add_bytes(table);
    return hasher.digest();
}

Bytes finish_baked(flatbuffers::FlatBufferBuilder& builder, flatbuffers::Offset<stored::Baked> root,
                   const FileKind& kind) {
    Bytes bytes = finish_table(builder, root, std::string{kind.mark}.c_str());
    const Digest checksum = baked_checksum(bytes);
    bytes.insert(bytes.end(), checksum.begin(), checksum.end());
    return bytes;
}

/// The table points into `aligned`.
Result<const stored::Baked*> open_baked(ByteView bytes, const FileKind& kind, Bytes& aligned) {
    if (bytes.size() < kind.mark_offset + kind.mark.size() ||
        !std::ranges::equal(bytes.subspan(kind.mark_offset, kind.mark.size()), bytes_of(kind.mark))) {
        return Problem{fmt::format("this is not {}", kind.name)};
    }
    const Problem damaged{fmt::format("this is {} that is damaged or cut short", kind.name)};
    constexpr std::size_t checksum_bytes = Digest{}.size();
    if (bytes.size() < checksum_bytes || bytes.size() > setup_bytes_max) {
        return damaged;
    }
    aligned.assign(bytes.begin(), bytes.end() - checksum_bytes);
    const auto* const table = verified_table<stored::Baked>(aligned);
    if (table == nullptr || !std::ranges::equal(baked_checksum(aligned), bytes.last(checksum_bytes))) {
        return damaged;
    }
    if (table->format_version() != baked_format_version) {
        return Problem{fmt::format("this is {} of format version {}, and this program reads {}", kind.name,
                                   table->format_version(), baked_format_version)};
    }
    return table;
}

}  // namespace

Bytes encode_game(const Game& game) {
    flatbuffers::FlatBufferBuilder builder;
    const auto table = add_game_table(builder, game);
    return finish_baked(builder, stored::CreateBaked(builder, baked_format_version, 0, 0, table),
                        baked_game_file);
}

Result<Game> decode_game(ByteView bytes) {
    Bytes aligned;
    const Result<const stored::Baked*> baked = open_baked(bytes, baked_game_file, aligned);
    if (!baked) {
        return baked.problem();
    }
    const stored::Game* const table = (*baked)->game();
    if (table == nullptr || flatbuffers::GetStringView(table->name()).size() > name_bytes_max) {
        return Problem{"the baked game is malformed"};
    }
    Result<Game> game = table->id()->size() == 0 ? Game{} : read_game(*table);
    if (game && !game->is_playable()) {
        return missing_rules(*game);
    }
    return game;
}

Bytes encode_vehicle(const Vehicle& vehicle, int physics_version) {
    flatbuffers::FlatBufferBuilder builder;
    const auto table = add_vehicle_table(builder, vehicle, physics_version);
    return finish_baked(builder,
                        stored::CreateBaked(builder, baked_format_version,
                                            static_cast<std::uint32_t>(physics_version), table),
                        baked_vehicle_file);
}

Result<Vehicle> decode_vehicle(ByteView bytes) {
    Bytes aligned;
    const Result<const stored::Baked*> baked = open_baked(bytes, baked_vehicle_file, aligned);
    if (!baked) {
        return baked.problem();
    }
    const std::uint32_t physics_version = (*baked)->physics_version();
    if (!is_known_physics(physics_version)) {
        return Problem{fmt::format("the baked vehicle is of physics version {}, and this build has 1 to {}",
                                   physics_version, physics_version_latest)};
    }
    const stored::Vehicle* const table = (*baked)->vehicle();
    if (table == nullptr || flatbuffers::GetStringView(table->name()).size() > name_bytes_max) {
        return Problem{"the baked vehicle is malformed"};
    }
    return read_vehicle(*table, static_cast<int>(physics_version));
}

}  // namespace kartstep
