#include "client/c/track.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include "base/paths.hpp"
#include "client/c/boundary.hpp"
#include "codec/error.hpp"
#include "codec/files.hpp"
#include "codec/text.hpp"
#include "content/tracks.hpp"

using namespace kartstep;
using namespace kartstep::capi;

namespace {

void add_node(TrackPath& path, const DrivelineNode& node, Vec2 forward, Fixed distance) {
    const Vec3 centre = node.centre.position();
    const Vec3 rightward = at_height(right_of(forward), {});
    append(to_double(centre), path.centres);
    append(to_double(centre - rightward * node.left), path.left_edges);
    append(to_double(centre + rightward * node.right), path.right_edges);
    path.distances.push_back(static_cast<float>(to_double(distance)));
}

std::vector<TrackPath> paths_of(const Track& track) {
    const TrackData& data = track.data();
    const Driveline& driveline = track.driveline();
    if (data.layout == Layout::arena) {
        return {};
    }
    const auto add_loop_node = [&](TrackPath& path, std::size_t index) {
        // No segment starts at a sprint's last node.
        if (data.layout == Layout::sprint && index + 1 == data.loop.size()) {
            const Segment& last = driveline.segments()[index - 1];
            add_node(path, data.loop[index], last.direction,
                     last.lap_distance + last.lap_scale * last.length);
            return;
        }
        // One past a circuit's last node is the finish line again.
        const bool closes = index == data.loop.size();
        const Segment& segment = driveline.segments()[closes ? 0 : index];
        add_node(path, data.loop[closes ? 0 : index], segment.gate,
                 closes ? driveline.lap_length() : segment.lap_distance);
    };
    std::vector<TrackPath> paths(1);
    paths.front().closed = data.layout == Layout::circuit;
    for (std::size_t index = 0; index < data.loop.size(); ++index) {
        add_loop_node(paths.front(), index);
    }
    for (const Branch& branch : data.branches) {
        std::size_t index = driveline.paths()[paths.size()].first;
        TrackPath& path = paths.emplace_back();
        add_loop_node(path, branch.from);
        for (const DrivelineNode& node : branch.nodes) {
            const Segment& segment = driveline.segments()[++index];
            add_node(path, node, segment.gate, segment.lap_distance);
        }
        add_loop_node(path, branch.to);
    }
    return paths;
}

kartstep_checkpoint checkpoint_at(const Driveline& driveline, Fixed distance) {
    const auto [place, along] = driveline.place_at(distance);
    const Segment& segment = driveline.segments()[place.segment];
    kartstep_checkpoint result{
        .distance = static_cast<float>(to_double(distance)),
        .heading = static_cast<float>(to_double(heading_of(segment.direction).radians()))};
    store(to_double(segment.start + at_height(segment.direction, segment.slope) * along), result.position);
    return result;
}

kartstep_marker marker_of(const Marker& marker, const std::string& name) {
    const kartstep_pose pose = to_c(Pose{.position = to_double(marker.position.position()),
                                         .heading = to_double(marker.heading.radians()),
                                         .pitch = to_double(marker.pitch.radians()),
                                         .roll = to_double(marker.roll.radians())});
    kartstep_marker result{.name = name.c_str(), .heading = pose.heading};
    std::ranges::copy(pose.position, result.position);
    std::ranges::copy(pose.rotation, result.rotation);
    return result;
}

Real3 point_at(const float* parts, std::string_view name) {
    // Far beyond any track, and near enough that a ray keeps its precision.
    constexpr double metres_max = 1e7;
    for (const float part : array_of(parts, 3, name)) {
        require_within(part, -metres_max, metres_max, name);
    }
    return {parts[0], parts[1], parts[2]};
}

LoadedTrack read_baked_track(const std::filesystem::path& path) {
    return value_or_throw(decode_track(read_file(path, baked_track_bytes_max)), path_text(path));
}

}  // namespace

kartstep_track::kartstep_track(LoadedTrack track)
    : loaded{std::move(track)},
      name{printable(loaded.track->data().name)},
      hash{to_hex(loaded.hash)},
      paths{paths_of(*loaded.track)},
      mesh{loaded.track->data()} {
    for (const Material& material : loaded.track->data().materials) {
        material_names.push_back(printable(material.name));
    }
    for (const Marker& marker : loaded.track->data().markers) {
        marker_names.push_back(printable(marker.name));
    }
}

kartstep_status kartstep_track_open(const char* name_or_path, kartstep_track** track) {
    return guarded([&] {
        required(track, "track") = nullptr;
        const std::filesystem::path path = path_of(name_or_path, "name_or_path");
        std::optional<LoadedTrack> builtin = builtin_track(name_or_path);
        if (std::error_code unreadable;
            !builtin && !std::filesystem::exists(path, unreadable) && !unreadable) {
            throw InputError{name_or_path,
                             fmt::format("no such file, and the built-in tracks are {} and random:SEED",
                                         fmt::join(builtin_track_names(), ", "))};
        }
        *track = new kartstep_track{builtin ? *std::move(builtin) : read_baked_track(path)};
    });
}

kartstep_status kartstep_track_load(const void* bytes, uint32_t byte_count, kartstep_track** track) {
    return guarded([&] {
        required(track, "track") = nullptr;
        *track = new kartstep_track{
            value_or_throw(decode_track(bytes_at(bytes, byte_count, "bytes")), "the track")};
    });
}

void kartstep_track_free(kartstep_track* track) {
    delete track;
}

kartstep_status kartstep_track_get_info(const kartstep_track* track, kartstep_track_info* info) {
    return guarded([&] {
        const Track& own = *required(track, "track").loaded.track;
        return Output{info, "info"}.write(
            {.lap_length = static_cast<float>(to_double(own.driveline().lap_length())),
             .name = track->name.c_str(),
             .hash = track->hash.c_str(),
             .material_count = count_of(own.data().materials),
             .path_count = count_of(track->paths),
             .grid_slot_count = count_of(own.data().grid),
             .pickup_count = count_of(own.data().pickups),
             .layout = static_cast<int32_t>(own.data().layout),
             .checkpoint_count = count_of(own.driveline().checkpoints()),
             .marker_count = count_of(own.data().markers),
             .start_node = own.data().start_node,
             .finish_node = own.data().finish_node});
    });
}

kartstep_status kartstep_track_get_mesh(const kartstep_track* track, kartstep_mesh* mesh) {
    return guarded([&] { return Output{mesh, "mesh"}.write(required(track, "track").mesh.arrays()); });
}

kartstep_status kartstep_track_get_material(const kartstep_track* track, uint32_t index,
                                            kartstep_material* material) {
    return guarded([&] {
        return Output{material, "material"}.write_item(
            required(track, "track").loaded.track->data().materials, index, [&](const Material& own) {
                return kartstep_material{.surface = static_cast<int32_t>(own.surface),
                                         .name = track->material_names[index].c_str(),
                                         .zipper = flag(own.zipper),
                                         .rescue = flag(own.rescue),
                                         .speed_factor = static_cast<float>(to_double(own.speed_factor))};
            });
    });
}

kartstep_status kartstep_track_get_path(const kartstep_track* track, uint32_t index, kartstep_path* path) {
    return guarded([&] {
        return Output{path, "path"}.write_item(required(track, "track").paths, index,
                                               [](const TrackPath& own) {
                                                   return kartstep_path{.node_count = count_of(own.distances),
                                                                        .centres = own.centres.data(),
                                                                        .left_edges = own.left_edges.data(),
                                                                        .right_edges = own.right_edges.data(),
                                                                        .distances = own.distances.data(),
                                                                        .closed = flag(own.closed)};
                                               });
    });
}

kartstep_status kartstep_track_get_checkpoint(const kartstep_track* track, uint32_t index,
                                              kartstep_checkpoint* checkpoint) {
    return guarded([&] {
        const Driveline& driveline = required(track, "track").loaded.track->driveline();
        return Output{checkpoint, "checkpoint"}.write_item(
            driveline.checkpoints(), index,
            [&](Fixed distance) { return checkpoint_at(driveline, distance); });
    });
}

kartstep_status kartstep_track_get_marker(const kartstep_track* track, uint32_t index,
                                          kartstep_marker* marker) {
    return guarded([&] {
        return Output{marker, "marker"}.write_item(
            required(track, "track").loaded.track->data().markers, index,
            [&](const Marker& own) { return marker_of(own, track->marker_names[index]); });
    });
}

kartstep_status kartstep_track_get_grid_slot(const kartstep_track* track, uint32_t index,
                                             kartstep_pose* pose) {
    return guarded([&] {
        return Output{pose, "pose"}.write_item(
            required(track, "track").loaded.track->data().grid, index, [](const GridSlot& slot) {
                return to_c(Pose{.position = to_double(slot.ground.position() + Vec3{.y = ride_height}),
                                 .heading = to_double(slot.heading.radians())});
            });
    });
}

kartstep_status kartstep_track_get_pickup(const kartstep_track* track, uint32_t index,
                                          kartstep_pickup* pickup) {
    return guarded([&] {
        return Output{pickup, "pickup"}.write_item(
            required(track, "track").loaded.track->data().pickups, index, [](const Pickup& own) {
                kartstep_pickup result{.item = to_c(own.kind)};
                store(to_double(own.ground.position()), result.position);
                return result;
            });
    });
}

kartstep_status kartstep_track_cast_ray(const kartstep_track* track, const float from[3], const float to[3],
                                        kartstep_hit* hit) {
    return guarded([&] {
        const Output output{hit, "hit"};
        return output.write_any(
            required(track, "track").mesh.cast_ray(point_at(from, "from"), point_at(to, "to")));
    });
}
