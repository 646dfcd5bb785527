#include "client/play/minimap.hpp"

#include <algorithm>
#include <array>
#include <cfloat>

namespace kartstep::play {
namespace {

/// A circuit may have thousands of points, and more than this would not show.
constexpr std::size_t map_nodes_max = 200;

}  // namespace

Minimap::Minimap(const kartstep_track* track) : low_{FLT_MAX, FLT_MAX}, high_{-FLT_MAX, -FLT_MAX} {
    const auto info = get<kartstep_track_info>(kartstep_track_get_info, track).value();
    if (info.layout == KARTSTEP_LAYOUT_ARENA) {
        trace_floor(track);
    } else {
        trace_paths(track, info);
    }
}

void Minimap::trace_floor(const kartstep_track* track) {
    constexpr int cells = 72;
    constexpr float headroom = 3;
    const auto mesh = get<kartstep_mesh>(kartstep_track_get_mesh, track).value();
    const auto materials = get_all<kartstep_material>(kartstep_track_get_material, track);
    const float side = std::max(mesh.high[0] - mesh.low[0], mesh.high[2] - mesh.low[2]) / cells;
    // From a little over the spawn points, so that a roof does not count.
    float top = mesh.low[1];
    for (const kartstep_pose& spawn : get_all<kartstep_pose>(kartstep_track_get_grid_slot, track)) {
        top = std::max(top, spawn.position[1] + headroom);
    }
    const auto corner = [&](int column, int row) {
        return ImVec2{mesh.low[0] + side * static_cast<float>(column),
                      mesh.low[2] + side * static_cast<float>(row)};
    };
    const auto is_floor = [&](ImVec2 at) {
        const std::array from{at.x + side / 2, top, at.y + side / 2};
        const std::array to{from[0], mesh.low[1] - 1, from[2]};
        const auto hit = get<kartstep_hit>(kartstep_track_cast_ray, track, from.data(), to.data());
        return hit && mesh.walls[hit->triangle] == 0 && materials[mesh.materials[hit->triangle]].rescue == 0;
    };
    for (int row = 0; row < cells; ++row) {
        bool in_strip = false;
        for (int column = 0; column < cells; ++column) {
            const bool extends = std::exchange(in_strip, is_floor(corner(column, row)));
            if (in_strip && extends) {
                floor_.back().second = corner(column + 1, row + 1);
            } else if (in_strip) {
                floor_.emplace_back(corner(column, row), corner(column + 1, row + 1));
            }
        }
    }
    low_ = corner(0, 0);
    high_ = {mesh.high[0], mesh.high[2]};
}

void Minimap::trace_paths(const kartstep_track* track, const kartstep_track_info& info) {
    for (const kartstep_path& path : get_all<kartstep_path>(kartstep_track_get_path, track)) {
        const auto node = [&](std::size_t index) {
            return ImVec2{path.centres[3 * index], path.centres[3 * index + 2]};
        };
        std::vector<ImVec2> points;
        for (std::size_t index = 0; index + 1 < path.node_count;
             index += 1 + path.node_count / map_nodes_max) {
            points.push_back(node(index));
        }
        points.push_back(node(path.node_count - 1));
        if (path.closed != 0) {
            points.push_back(node(0));
        }
        if (paths_.empty()) {
            start_ = path.closed != 0 ? std::nullopt : std::optional{node(info.start_node)};
            finish_ = node(info.finish_node);
        }
        for (const ImVec2& point : points) {
            low_ = {std::min(low_.x, point.x), std::min(low_.y, point.y)};
            high_ = {std::max(high_.x, point.x), std::max(high_.y, point.y)};
        }
        paths_.push_back(std::move(points));
    }
}

void Minimap::draw(const Canvas& canvas, ImVec2 bottom_left, float side, const GameSession& session) const {
    constexpr float margin = 16;
    const float scale = (side - 2 * margin) / std::max({high_.x - low_.x, high_.y - low_.y, 1.0F});
    const ImVec2 from{bottom_left.x, bottom_left.y - (high_.y - low_.y) * scale - 2 * margin};
    const ImVec2 to{bottom_left.x + (high_.x - low_.x) * scale + 2 * margin, bottom_left.y};
    const auto place = [&](float x, float z) {
        return ImVec2{std::clamp(from.x + margin + (x - low_.x) * scale, from.x, to.x),
                      std::clamp(from.y + margin + (z - low_.y) * scale, from.y, to.y)};
    };
    canvas.box(from, to, ink::plate, 14);
    for (const std::vector<ImVec2>& path : paths_) {
        std::vector<ImVec2> line(path.size());
        std::ranges::transform(path, line.begin(), [&](ImVec2 point) { return place(point.x, point.y); });
        canvas.polyline(std::move(line), &path == &paths_.front() ? 5 : 3, ink::dim);
    }
    for (const auto& [near_corner, far_corner] : floor_) {
        canvas.box(place(near_corner.x, near_corner.y), place(far_corner.x, far_corner.y),
                   faded(ink::white, 0.3F), 0);
    }
    if (start_) {
        canvas.disc(place(start_->x, start_->y), 6, ink::green);
    }
    if (finish_) {
        const ImVec2 finish = place(finish_->x, finish_->y);
        canvas.box({finish.x - 6, finish.y - 6}, {finish.x + 6, finish.y + 6}, ink::white, 0);
        canvas.box({finish.x - 5, finish.y - 5}, finish, ink::black, 0);
        canvas.box(finish, {finish.x + 5, finish.y + 5}, ink::black, 0);
    }

    for (const kartstep_object& object : session.objects()) {
        const kartstep_kind& kind = session.kinds().at(object.kind);
        const ImVec2 at = place(object.position[0], object.position[2]);
        const auto channel = [&](int shift) { return static_cast<int>(kind.colour >> shift & 0xff); };
        const ImU32 colour = ImColor{channel(16), channel(8), channel(0)};
        if (kind.role == KARTSTEP_ROLE_ITEM_BOX) {
            canvas.box({at.x - 2, at.y - 2}, {at.x + 2, at.y + 2}, colour, 0);
        } else if (kind.role != KARTSTEP_ROLE_COLLECTIBLE) {
            const ImU32 rim = kind.role == KARTSTEP_ROLE_DANGER ? ink::red : ink::white;
            canvas.triangle({at.x, at.y - 6}, {at.x + 5.5F, at.y + 4}, {at.x - 5.5F, at.y + 4}, rim);
            canvas.disc({at.x, at.y + 0.5F}, 2, colour);
        }
    }
    const auto mark = [&](const Racer& racer, float radius, ImU32 rim, ImU32 fill) {
        const ImVec2 at = place(racer.pose.position[0], racer.pose.position[2]);
        canvas.disc(at, radius + 2, rim);
        canvas.disc(at, radius, fill);
    };
    for (const Racer& racer : session.racers()) {
        if (racer.kart.eliminated == 0) {
            mark(racer, 4, ink::black, kart_ink(racer.kart));
        }
    }
    if (session.ghost()) {
        mark(*session.ghost(), 4, ink::blue, ink::black);
    }
    mark(session.followed(), 6, ink::white, kart_ink(session.followed().kart));
}

}  // namespace kartstep::play
