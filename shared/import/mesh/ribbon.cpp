#include "import/mesh/ribbon.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>

#include "codec/error.hpp"
#include "track/position_text.hpp"
#include "track/steep_road.hpp"

namespace kartstep::mesh {
namespace {

using Edge = std::array<Point, 2>;  ///< In ascending order.

Edge edge_between(Point a, Point b) {
    return {std::min(a, b), std::max(a, b)};
}

std::array<Edge, 3> edges_of(const Corners& corners) {
    const auto& [a, b, c] = corners;
    return {edge_between(a, b), edge_between(b, c), edge_between(c, a)};
}

bool touches(const Edge& edge, Point point) {
    return edge[0] == point || edge[1] == point;
}

bool meet(const Edge& a, const Edge& b) {
    return touches(a, b[0]) || touches(a, b[1]);
}

Point corner_opposite(const Corners& corners, const Edge& edge) {
    return *std::ranges::find_if(corners, [&](Point corner) { return !touches(edge, corner); });
}

/// Every second edge, from `first`. Empty if two in a row meet, so that they are not the sides of quads.
std::vector<Edge> alternate(const std::vector<Edge>& edges, std::size_t first) {
    std::vector<Edge> chosen;
    for (std::size_t i = first; i < edges.size(); i += 2) {
        chosen.push_back(edges[i]);
    }
    return std::ranges::adjacent_find(chosen, meet) == chosen.end() ? chosen : std::vector<Edge>{};
}

Fixed total_length(const std::vector<Edge>& edges) {
    Fixed total;
    for (const auto& [a, b] : edges) {
        total += length(a.position() - b.position()) / 64;  // Scaled so that the sum fits.
    }
    return total;
}

class Tracer {
public:
    Tracer(std::vector<Corners> triangles, std::string_view place)
        : triangles_{std::move(triangles)}, place_{place} {
        for (Corners& corners : triangles_) {
            std::ranges::sort(corners);
        }
        std::erase_if(triangles_, [](const Corners& c) { return c[0] == c[1] || c[1] == c[2]; });
        std::ranges::sort(triangles_);
        triangles_.erase(std::ranges::unique(triangles_).begin(), triangles_.end());
        if (triangles_.size() < 4) {
            throw InputError{place_, "needs two or more quads; give a curve or a line of edges some width"};
        }
        for (std::size_t i = 0; i < triangles_.size(); ++i) {
            for (const Edge& edge : edges_of(triangles_[i])) {
                users_[edge].push_back(i);
            }
        }
    }

    /// The edges across the strip, in order, and whether it closes.
    [[nodiscard]] std::pair<std::vector<Edge>, bool> trace() const {
        std::optional<std::size_t> end;
        for (std::size_t i = 0; i < triangles_.size(); ++i) {
            const std::size_t neighbours = shared_edges(i).size();
            if (neighbours == 0 || neighbours == 3) {
                fail(i, neighbours == 0 ? "has a loose face" : "forks or is more than one face wide");
            }
            if (neighbours == 1 && !end) {
                end = i;
            }
        }
        std::vector<Edge> crossed;
        const std::size_t first = end.value_or(0);
        std::size_t current = first;
        do {
            const std::vector<Edge> ways = shared_edges(current);
            const auto onward = std::ranges::find_if(
                ways, [&](const Edge& way) { return crossed.empty() || way != crossed.back(); });
            if (onward == ways.end()) {
                break;
            }
            crossed.push_back(*onward);
            const std::vector<std::size_t>& pair = users_.at(*onward);
            current = pair[0] + pair[1] - current;
        } while (current != first);
        if (crossed.size() + (end ? 1 : 0) != triangles_.size()) {
            fail(current, "is in several pieces; merge its vertices by distance. One piece ends");
        }
        return {end ? open_rungs(crossed, first, current) : closed_rungs(crossed), !end};
    }

private:
    [[noreturn]] void fail(std::size_t triangle, std::string_view cause) const {
        const Vec3 at = triangles_[triangle][0].position();
        throw InputError{place_, fmt::format("{} near {}", cause, position_text(at))};
    }

    [[nodiscard]] std::vector<Edge> shared_edges(std::size_t triangle) const {
        std::vector<Edge> shared;
        for (const Edge& edge : edges_of(triangles_[triangle])) {
            const std::size_t users = users_.at(edge).size();
            if (users > 2) {
                fail(triangle, "has three faces on one edge");
            }
            if (users == 2) {
                shared.push_back(edge);
            }
        }
        return shared;
    }

    /// In a ring of quads, sides and diagonals alternate, and the sides are the shorter.
    static std::vector<Edge> closed_rungs(const std::vector<Edge>& crossed) {
        std::vector<Edge> rungs = crossed;
        for (std::size_t first = 0; first < 2 && crossed.size() % 2 == 0; ++first) {
            std::vector<Edge> half = alternate(crossed, first);
            if (!half.empty() && total_length(half) < total_length(rungs)) {
                rungs = std::move(half);
            }
        }
        return rungs;
    }

    /// An open strip of quads begins and ends with a diagonal, and its end sides are not shared.
    [[nodiscard]] std::vector<Edge> open_rungs(const std::vector<Edge>& crossed, std::size_t first,
                                               std::size_t last) const {
        std::vector<Edge> rungs = alternate(crossed, 1);
        if (crossed.size() % 2 == 0 || rungs.empty()) {
            return crossed;
        }
        const auto end_side = [&](std::size_t triangle, const Edge& diagonal, const Edge& rung) {
            return edge_between(corner_opposite(triangles_[triangle], diagonal),
                                diagonal[touches(rung, diagonal[0]) ? 1 : 0]);
        };
        rungs.insert(rungs.begin(), end_side(first, crossed.front(), rungs.front()));
        rungs.push_back(end_side(last, crossed.back(), rungs.back()));
        return rungs;
    }

    std::vector<Corners> triangles_;
    std::string_view place_;
    std::map<Edge, std::vector<std::size_t>> users_;
};

}  // namespace

Ribbon trace_ribbon(std::vector<Corners> triangles, std::string_view place) {
    auto [rungs, closed] = Tracer{std::move(triangles), place}.trace();
    // Where the walk began and which way it went depend on the diagonals, so both are chosen anew.
    if (closed) {
        std::ranges::rotate(rungs, std::ranges::min_element(rungs));
    }
    const auto first = rungs.begin() + (closed ? 1 : 0);
    if (rungs.back() < *first) {
        std::reverse(first, rungs.end());
    }
    Ribbon ribbon{.closed = closed};
    for (const auto& [a, b] : rungs) {
        const Fixed half_width = length(flat(a.position() - b.position())) / 2;
        ribbon.steeply_banked |= abs(a.position().y - b.position().y) > half_width * 2 * floor_slope_max;
        ribbon.nodes.push_back(
            {Point::nearest(lerp(a.position(), b.position(), 0.5_fx)), half_width, half_width});
    }
    return ribbon;
}

}  // namespace kartstep::mesh
