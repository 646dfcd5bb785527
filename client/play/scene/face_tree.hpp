#pragma once

#include <array>
#include <cstddef>
#include <limits>
#include <optional>
#include <vector>

#include "client/play/scene/geometry.hpp"

namespace kartstep::play::scene {

struct Box {
    vec3 low{std::numeric_limits<float>::max()};
    vec3 high{std::numeric_limits<float>::lowest()};

    void add(vec3 point) {
        low = min(low, point);
        high = max(high, point);
    }
};

struct Hit {
    float share = 0;  ///< Of the way from the ray's start to its end.
    vec3 point{};
    vec3 normal{};  ///< Toward the ray's start.
};

struct FaceRun {
    std::size_t first = 0;
    std::size_t count = 0;
};

/// Nested boxes over faces, to cast rays and to draw only what is in view.
class FaceTree {
public:
    /// Reorders `faces` so that neighbours lie together. Runs refer to that order.
    explicit FaceTree(std::vector<Face>& faces);

    /// Shortens `nearest` to the first face on the way, if one comes before it.
    void cast(vec3 from, vec3 to, std::optional<Hit>& nearest) const;

    /// Runs that hold every face that the matrix puts in view.
    [[nodiscard]] std::vector<FaceRun> visible(const mat4& view_projection) const;

private:
    /// Calls `take` for each run of up to `run_size` faces whose box, and every box round it, `enter`
    /// accepts.
    template <typename Enter, typename Take>
    void search(std::size_t run_size, Enter enter, Take take) const;

    std::vector<std::array<vec3, 3>> corners_;
    std::vector<Box> boxes_;  ///< Node n has the children 2n + 1 and 2n + 2, with half its faces each.
};

}  // namespace kartstep::play::scene
