#include "codec/track_codec.hpp"

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>

#include "codec/digest.hpp"
#include "codec/flat_table.hpp"
#include "track_generated.h"

namespace kartstep {
namespace {

namespace file = stored::track;

constexpr std::uint32_t format_version_latest = 2;

/// The oldest that can hold the track, so that its file and its hash stay those of earlier releases.
std::uint32_t format_version_of(const TrackData& data) {
    return data.layout == Layout::circuit && data.checkpoints.empty() && data.markers.empty() ? 1 : 2;
}

/// Hashes a list as its length and then its items, and an item as its fields.
class FieldHasher {
public:
    template <class... Integers>
    void add(Integers... values) {
        (hasher_.add_integer(static_cast<std::int64_t>(values)), ...);
    }

    template <class Item>
    void add_list(const std::vector<Item>& items) {
        add(items.size());
        for (const Item& item : items) {
            add_item(item);
        }
    }

    [[nodiscard]] Digest digest() const { return hasher_.digest(); }

private:
    void add_item(const Material& material) {
        hasher_.add_bytes(bytes_of(material.name));
        add(material.surface, material.friction.digits, material.friction.exponent,
            material.speed_factor.raw(), material.zipper, material.rescue);
    }
    void add_item(Point point) { add(point.x, point.y, point.z); }
    void add_item(const Triangle& triangle) {
        add(triangle.corners[0], triangle.corners[1], triangle.corners[2], triangle.material);
    }
    void add_item(const DrivelineNode& node) {
        add_item(node.centre);
        add(node.left.raw(), node.right.raw(), node.run_off.raw());
    }
    void add_item(const Branch& branch) {
        add(branch.from, branch.to, branch.for_bots);
        add_list(branch.nodes);
    }
    void add_item(const GridSlot& slot) {
        add_item(slot.ground);
        add(slot.heading.raw());
    }
    void add_item(const Pickup& pickup) {
        add_item(pickup.ground);
        add(pickup.kind);
    }
    void add_item(const Marker& marker) {
        hasher_.add_bytes(bytes_of(marker.name));
        add_item(marker.position);
        add(marker.heading.raw(), marker.pitch.raw(), marker.roll.raw());
    }

    Hasher hasher_{"kartstep track 1"};
};

file::Point pack(Point point) {
    return {point.x, point.y, point.z};
}
Point unpack(const file::Point& point) {
    return {point.x(), point.y(), point.z()};
}

file::Triangle pack(const Triangle& triangle) {
    return {triangle.corners[0], triangle.corners[1], triangle.corners[2], triangle.material};
}
Triangle unpack(const file::Triangle& triangle) {
    return {{triangle.a(), triangle.b(), triangle.c()}, triangle.material()};
}

file::Node pack(const DrivelineNode& node) {
    return {node.left.raw(), node.right.raw(), node.run_off.raw(), pack(node.centre)};
}
DrivelineNode unpack(const file::Node& node) {
    return {unpack(node.centre()), Fixed::from_raw(node.left()), Fixed::from_raw(node.right()),
            Fixed::from_raw(node.run_off())};
}

file::GridSlot pack(const GridSlot& slot) {
    return {pack(slot.ground), static_cast<std::int32_t>(slot.heading.raw())};
}
GridSlot unpack(const file::GridSlot& slot) {
    return {unpack(slot.ground()), Angle::from_raw(slot.heading())};
}

file::Pickup pack(const Pickup& pickup) {
    return {pack(pickup.ground), static_cast<std::uint8_t>(pickup.kind)};
}
Pickup unpack(const file::Pickup& pickup) {
    return {unpack(pickup.ground()), static_cast<PickupKind>(pickup.kind())};
}

Material unpack(const file::Material& material) {
    return {.name = material.name()->str(),
            .surface = static_cast<Surface>(material.surface()),
            .friction = {material.friction_digits(), material.friction_exponent()},
            .speed_factor = Fixed::from_raw(material.speed_factor()),
            .zipper = material.zipper(),
            .rescue = material.rescue()};
}

Marker unpack(const file::Marker& marker) {
    return {marker.name()->str(), unpack(*marker.position()), Angle::from_raw(marker.heading()),
            Angle::from_raw(marker.pitch()), Angle::from_raw(marker.roll())};
}

flatbuffers::Offset<file::Marker> pack(flatbuffers::FlatBufferBuilder& builder, const Marker& marker) {
    const auto bits = [](Angle angle) { return static_cast<std::int32_t>(angle.raw()); };
    const file::Point position = pack(marker.position);
    return file::CreateMarker(builder, builder.CreateString(marker.name), &position, bits(marker.heading),
                              bits(marker.pitch), bits(marker.roll));
}

template <class Item>
auto pack_all(flatbuffers::FlatBufferBuilder& builder, const std::vector<Item>& items) {
    std::vector<decltype(pack(items.front()))> packed;
    packed.reserve(items.size());
    for (const Item& item : items) {
        packed.push_back(pack(item));
    }
    return builder.CreateVectorOfStructs(packed);
}

template <class Stored>
auto unpack_all(const flatbuffers::Vector<Stored>& stored_items) {
    std::vector<decltype(unpack(*stored_items.Get(0)))> items;
    items.reserve(stored_items.size());
    for (const auto* const item : stored_items) {
        items.push_back(unpack(*item));
    }
    return items;
}

/// FlatBuffers' verifier checks the alignment of a vector's length but not of its elements.
bool is_sound(const flatbuffers::Vector<const file::Node*>& nodes) {
    return nodes.size() == 0 || (nodes.size() <= driveline_nodes_max &&
                                 reinterpret_cast<std::uintptr_t>(nodes.Data()) % alignof(file::Node) == 0);
}

/// Tables can share a string or a vector, so a small file could otherwise unpack to any size.
bool is_safe_to_unpack(const file::Track& track) {
    return is_sound(*track.loop()) && track.materials()->size() <= materials_max &&
           track.branches()->size() <= branches_max && track.vertices()->size() <= vertices_max &&
           track.triangles()->size() <= triangles_max && track.grid()->size() <= karts_max &&
           track.pickups()->size() <= pickups_max &&
           flatbuffers::VectorLength(track.checkpoints()) <= checkpoints_max &&
           flatbuffers::VectorLength(track.markers()) <= markers_max &&
           (track.markers() == nullptr || std::all_of(track.markers()->begin(), track.markers()->end(),
                                                      [](const file::Marker* marker) {
                                                          return marker->name()->size() <= name_bytes_max;
                                                      })) &&
           std::all_of(
               track.materials()->begin(), track.materials()->end(),
               [](const file::Material* material) { return material->name()->size() <= name_bytes_max; }) &&
           std::all_of(track.branches()->begin(), track.branches()->end(),
                       [](const file::Branch* branch) { return is_sound(*branch->nodes()); });
}

std::uint64_t unpacked_bytes(const file::Track& track) {
    std::uint64_t nodes = track.loop()->size();
    for (const file::Branch* const branch : *track.branches()) {
        nodes += branch->nodes()->size();
    }
    // As `Track::build` counts them: no less than one takes in a file or in memory.
    constexpr std::uint64_t marker_bytes = name_bytes_max + 64;
    return track_data_bytes(track.materials()->size(), track.vertices()->size(), track.triangles()->size(),
                            nodes) +
           flatbuffers::VectorLength(track.markers()) * marker_bytes;
}

/// Whether a file and its data, of `bytes` each, would pass the limit. They are added only then, because
/// `Track::build` counts them.
bool is_too_large(std::uint64_t bytes, Work* work) {
    return work != nullptr && bytes > baked_track_bytes_within(work->limit()) &&
           !work->spend_memory(2, bytes);
}

TrackData unpack_track(const file::Track& track) {
    TrackData data{.name = track.name()->str(),
                   .materials = unpack_all(*track.materials()),
                   .vertices = unpack_all(*track.vertices()),
                   .triangles = unpack_all(*track.triangles()),
                   .loop = unpack_all(*track.loop()),
                   .grid = unpack_all(*track.grid()),
                   .pickups = unpack_all(*track.pickups()),
                   .layout = static_cast<Layout>(track.layout()),
                   .start_node = track.start_node(),
                   .finish_node = track.finish_node()};
    if (track.checkpoints() != nullptr) {
        data.checkpoints = unpack_all(*track.checkpoints());
    }
    if (track.markers() != nullptr) {
        data.markers = unpack_all(*track.markers());
    }
    for (const file::Branch* const branch : *track.branches()) {
        data.branches.push_back(
            {branch->from(), branch->to(), unpack_all(*branch->nodes()), branch->for_bots()});
    }
    if (track.gravity() != 0) {
        data.gravity = Fixed::from_raw(track.gravity());
    }
    return data;
}

Result<LoadedTrack> build_hashed(TrackData data, const Digest& hash, Work* work) {
    Result<Track> track = Track::build(std::move(data), work);
    if (!track) {
        return track.problem();
    }
    return LoadedTrack{std::make_shared<const Track>(*std::move(track)), hash};
}

}  // namespace

Digest track_hash(const TrackData& data) {
    FieldHasher hasher;
    hasher.add_list(data.materials);
    hasher.add_list(data.vertices);
    hasher.add_list(data.triangles);
    hasher.add_list(data.loop);
    hasher.add_list(data.branches);
    hasher.add_list(data.grid);
    hasher.add_list(data.pickups);
    hasher.add(data.gravity.value_or(Fixed{}).raw());
    if (format_version_of(data) > 1) {
        hasher.add(data.layout, data.start_node, data.finish_node);
        hasher.add_list(data.checkpoints);
        hasher.add_list(data.markers);
    }
    return hasher.digest();
}

Result<LoadedTrack> load_track(TrackData data, Work* work) {
    const Digest hash = track_hash(data);
    return build_hashed(std::move(data), hash, work);
}

Bytes encode_track(const TrackData& data) {
    flatbuffers::FlatBufferBuilder builder;
    std::vector<flatbuffers::Offset<file::Material>> materials;
    materials.reserve(data.materials.size());
    for (const auto& [name, surface, friction, speed_factor, zipper, rescue] : data.materials) {
        materials.push_back(file::CreateMaterial(builder, builder.CreateString(name),
                                                 static_cast<std::uint8_t>(surface), friction.digits,
                                                 friction.exponent, speed_factor.raw(), zipper, rescue));
    }
    std::vector<flatbuffers::Offset<file::Branch>> branches;
    branches.reserve(data.branches.size());
    for (const auto& [from, to, nodes, for_bots] : data.branches) {
        branches.push_back(file::CreateBranch(builder, from, to, pack_all(builder, nodes), for_bots));
    }
    // One at a time, because compilers evaluate arguments in different orders.
    const Digest digest = track_hash(data);
    const auto hash = builder.CreateVector(digest.data(), digest.size());
    const auto name = builder.CreateString(data.name);
    const auto material_list = builder.CreateVector(materials);
    const auto vertices = pack_all(builder, data.vertices);
    const auto triangles = pack_all(builder, data.triangles);
    const auto loop = pack_all(builder, data.loop);
    const auto branch_list = builder.CreateVector(branches);
    const auto grid = pack_all(builder, data.grid);
    const auto pickups = pack_all(builder, data.pickups);
    const std::uint32_t format_version = format_version_of(data);
    std::vector<flatbuffers::Offset<file::Marker>> markers;
    markers.reserve(data.markers.size());
    for (const Marker& marker : data.markers) {
        markers.push_back(pack(builder, marker));
    }
    const auto checkpoints = format_version > 1 ? pack_all(builder, data.checkpoints) : 0;
    const auto marker_list = format_version > 1 ? builder.CreateVector(markers) : 0;
    return finish_table(
        builder,
        file::CreateTrack(builder, format_version, hash, name, material_list, vertices, triangles, loop,
                          branch_list, grid, pickups, data.gravity.value_or(Fixed{}).raw(),
                          static_cast<std::uint8_t>(data.layout), data.start_node, data.finish_node,
                          checkpoints, marker_list),
        file::TrackIdentifier());
}

Result<LoadedTrack> decode_track(ByteView bytes, const std::optional<Digest>& expected, Work* work) {
    if (bytes.size() > baked_track_bytes_max) {
        return Problem{"the baked track is larger than the limit of 128 MiB"};
    }
    if (bytes.size() < 8 || !file::TrackBufferHasIdentifier(bytes.data())) {
        return Problem{"this is not a baked track"};
    }
    if (is_too_large(bytes.size(), work)) {
        return too_costly_to_build(*work);
    }
    // The bytes may come from anywhere in a larger buffer, and the fields must be aligned.
    Bytes aligned;
    if (reinterpret_cast<std::uintptr_t>(bytes.data()) % alignof(file::Node) != 0) {
        aligned.assign(bytes.begin(), bytes.end());
        bytes = aligned;
    }
    const auto* const track = verified_table<file::Track>(bytes, file::TrackIdentifier());
    if (track == nullptr || !is_safe_to_unpack(*track)) {
        return Problem{"the baked track is damaged or cut short"};
    }
    if (track->format_version() < 1 || track->format_version() > format_version_latest) {
        return Problem{"the baked track has format version " + std::to_string(track->format_version()) +
                       ", and this program reads 1 to " + std::to_string(format_version_latest)};
    }
    if (is_too_large(unpacked_bytes(*track), work)) {
        return too_costly_to_build(*work);
    }
    TrackData data = unpack_track(*track);
    if (track->format_version() < format_version_of(data)) {
        return Problem{"the baked track is damaged: it holds more than its format version can"};
    }
    const Digest hash = track_hash(data);
    // Before the costly build. A fuzzer cannot forge a hash, but whoever writes a hostile file can.
#ifndef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
    if (!std::ranges::equal(hash, field_bytes(track->hash()))) {
        return Problem{"the baked track is damaged: its content does not match its hash"};
    }
#endif
    if (expected && hash != *expected) {
        return Problem{"it holds another track"};
    }
    return build_hashed(std::move(data), hash, work);
}

}  // namespace kartstep
