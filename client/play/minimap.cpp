#include "client/play/minimap.hpp"

#include <algorithm>
#include <cfloat>

namespace kartstep::play {
namespace {

/// A circuit may have thousands of points, and more than this would not show.
constexpr std::size_t map_nodes_max = 200;

}  // namespace

Minimap::Minimap(const kartstep_track* track) : low_{FLT_MAX, FLT_MAX}, high_{-FLT_MAX, -FLT_MAX} {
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
        if (paths_.empty()) {
            points.push_back(node(0));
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
    const ImVec2 finish = place(paths_[0][0].x, paths_[0][0].y);
    canvas.box({finish.x - 6, finish.y - 6}, {finish.x + 6, finish.y + 6}, ink::white, 0);
    canvas.box({finish.x - 5, finish.y - 5}, finish, ink::black, 0);
    canvas.box(finish, {finish.x + 5, finish.y + 5}, ink::black, 0);

    const auto mark = [&](const Racer& racer, float radius, ImU32 rim, ImU32 fill) {
        const ImVec2 at = place(racer.pose.position[0], racer.pose.position[2]);
        canvas.disc(at, radius + 2, rim);
        canvas.disc(at, radius, fill);
    };
    for (const Racer& racer : session.racers()) {
        mark(racer, 4, ink::black, kart_ink(racer.kart.index));
    }
    if (session.ghost()) {
        mark(*session.ghost(), 4, ink::blue, ink::black);
    }
    mark(session.followed(), 6, ink::white, kart_ink(session.followed().kart.index));
}

}  // namespace kartstep::play
