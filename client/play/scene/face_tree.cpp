#include "client/play/scene/face_tree.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>
#include <utility>

#include <glm/matrix.hpp>

namespace kartstep::play::scene {
namespace {

constexpr std::size_t leaf_faces = 16;
constexpr std::size_t drawn_run_faces = 128;

struct Entry {
    vec3 middle;
    std::uint32_t face;
};

Box split(std::size_t node, std::span<Entry> entries, const std::vector<Face>& faces,
          std::vector<Box>& boxes) {
    Box box;
    if (entries.size() <= leaf_faces) {
        for (const Entry& entry : entries) {
            for (const Vertex& vertex : faces[entry.face]) {
                box.add(vertex.position);
            }
        }
    } else {
        Box middles;
        for (const Entry& entry : entries) {
            middles.add(entry.middle);
        }
        const vec3 size = middles.high - middles.low;
        const int wider = size.x > size.z ? 0 : 2;
        const int axis = size.y > size[wider] ? 1 : wider;
        const std::size_t half = entries.size() / 2;
        std::nth_element(entries.begin(), entries.begin() + static_cast<std::ptrdiff_t>(half), entries.end(),
                         [axis](const Entry& a, const Entry& b) { return a.middle[axis] < b.middle[axis]; });
        box = split(2 * node + 1, entries.first(half), faces, boxes);
        const Box other = split(2 * node + 2, entries.subspan(half), faces, boxes);
        box.add(other.low);
        box.add(other.high);
    }
    boxes.resize(std::max(boxes.size(), node + 1));
    boxes[node] = box;
    return box;
}

/// From either side. The edges are a little generous, so that no ray slips between two faces.
std::optional<Hit> meet(const std::array<vec3, 3>& corners, vec3 from, vec3 way) {
    constexpr float slack = 1e-4F;
    const vec3 first = corners[1] - corners[0];
    const vec3 second = corners[2] - corners[0];
    const vec3 normal = cross(first, second);
    const float approach = -dot(way, normal);
    if (approach == 0) {
        return std::nullopt;
    }
    const vec3 offset = from - corners[0];
    const vec3 swept = cross(offset, way);
    const float u = dot(second, swept) / approach;
    const float v = -dot(first, swept) / approach;
    const float share = dot(offset, normal) / approach;
    if (u < -slack || v < -slack || u + v > 1 + slack || share < 0 || share > 1) {
        return std::nullopt;
    }
    return Hit{share, from + way * share, unit(approach > 0 ? normal : -normal, upward)};
}

}  // namespace

FaceTree::FaceTree(std::vector<Face>& faces) {
    std::vector<Entry> entries;
    entries.reserve(faces.size());
    for (const Face& face : faces) {
        entries.push_back({(face[0].position + face[1].position + face[2].position) / 3.F,
                           static_cast<std::uint32_t>(entries.size())});
    }
    split(0, entries, faces, boxes_);

    std::vector<Face> ordered;
    ordered.reserve(faces.size());
    corners_.reserve(faces.size());
    for (const Entry& entry : entries) {
        const Face& face = ordered.emplace_back(faces[entry.face]);
        corners_.push_back({face[0].position, face[1].position, face[2].position});
    }
    faces = std::move(ordered);
}

template <typename Enter, typename Take>
void FaceTree::search(std::size_t run_size, Enter enter, Take take) const {
    const auto visit = [&](const auto& self, std::size_t node, FaceRun run) -> void {
        if (run.count == 0 || !enter(boxes_[node])) {
            return;
        }
        if (run.count <= run_size) {
            take(run);
            return;
        }
        const std::size_t half = run.count / 2;
        self(self, 2 * node + 1, {run.first, half});
        self(self, 2 * node + 2, {run.first + half, run.count - half});
    };
    visit(visit, 0, {0, corners_.size()});
}

void FaceTree::cast(vec3 from, vec3 to, std::optional<Hit>& nearest) const {
    const vec3 way = to - from;
    const auto invert = [](float value) { return std::abs(value) > 1e-9F ? 1 / value : 1e9F; };
    const vec3 inverse{invert(way.x), invert(way.y), invert(way.z)};
    const auto crosses = [&](const Box& box) {
        constexpr float margin = 0.01F;
        const vec3 a = (box.low - margin - from) * inverse;
        const vec3 b = (box.high + margin - from) * inverse;
        const vec3 in = min(a, b);
        const vec3 out = max(a, b);
        return std::max({in.x, in.y, in.z, 0.F}) <=
               std::min({out.x, out.y, out.z, nearest ? nearest->share : 1});
    };
    search(leaf_faces, crosses, [&](FaceRun run) {
        for (const auto& corners : std::span{corners_}.subspan(run.first, run.count)) {
            const std::optional<Hit> hit = meet(corners, from, way);
            if (hit && (!nearest || hit->share < nearest->share)) {
                nearest = hit;
            }
        }
    });
}

std::vector<FaceRun> FaceTree::visible(const mat4& view_projection) const {
    const mat4 rows = transpose(view_projection);
    const std::array<vec4, 6> planes{rows[3] + rows[0], rows[3] - rows[0], rows[3] + rows[1],
                                     rows[3] - rows[1], rows[3] + rows[2], rows[3] - rows[2]};
    const auto in_view = [&](const Box& box) {
        const vec3 centre = (box.low + box.high) / 2.F;
        return std::ranges::all_of(planes, [&](vec4 plane) {
            return dot(plane, vec4{centre, 1}) + dot(abs(vec3{plane}), box.high - centre) >= 0;
        });
    };
    std::vector<FaceRun> runs;
    search(drawn_run_faces, in_view, [&](FaceRun run) {
        if (!runs.empty() && runs.back().first + runs.back().count == run.first) {
            runs.back().count += run.count;
        } else {
            runs.push_back(run);
        }
    });
    return runs;
}

}  // namespace kartstep::play::scene
