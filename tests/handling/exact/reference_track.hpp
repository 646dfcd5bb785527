#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "tests/handling/exact/reference_math.hpp"

namespace kartstep::test::game {

/// In order of rank.
enum class Surface : std::uint8_t { road, grass, sand, zipper, stone, snow };

struct Triangle {
    std::array<Vector, 3> corners{};
    std::optional<Surface> surface;  ///< Without one, each tick's.
};

struct Plane {
    Vector n{};
    double d = 0;

    [[nodiscard]] double height(const Vector& point) const { return fl(dot(point, n) + d); }
};

inline std::optional<Plane> plane(const Vector& p1, const Vector& p2, const Vector& p3) {
    Vector n{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const std::size_t y = (axis + 1) % 3;
        const std::size_t z = (axis + 2) % 3;
        n[axis] = dot({p1[y], p2[y], p3[y]}, {fl(p2[z] - p3[z]), fl(p3[z] - p1[z]), fl(p1[z] - p2[z])});
    }
    const double size = fl(std::sqrt(dot(n, n)));
    if (size == 0) {
        return std::nullopt;
    }
    n = {fl(n[0] / size), fl(n[1] / size), fl(n[2] / size)};
    return Plane{n, -dot(p1, n)};
}

struct Contacts {
    std::array<std::optional<Surface>, 4> surfaces;
    std::optional<Vector> wall;
    // Only to show what a test has reached.
    std::size_t nearby = 0;
    int rescues = 0;
    int given_up = 0;
};

class Track {
public:
    explicit Track(const std::vector<Triangle>& triangles) {
        std::map<std::pair<Vector, Vector>, std::vector<std::size_t>> edges;
        for (const Triangle& triangle : triangles) {
            const auto& [a, b, c] = triangle.corners;
            Face face{triangle, plane(a, b, c).value_or(Plane{})};
            for (std::size_t i = 0; i < 3; ++i) {
                face.low[i] = std::min({a[i], b[i], c[i]});
                face.high[i] = std::max({a[i], b[i], c[i]});
                edges[{triangle.corners[i], triangle.corners[(i + 1) % 3]}].push_back(3 * faces_.size() + i);
            }
            faces_.push_back(face);
        }
        for (std::size_t edge = 0; edge < 3 * faces_.size(); ++edge) {
            if (!fence(edge)) {
                make_fence(edge, edges[{corner(edge, 1), corner(edge, 0)}]);
            }
        }
    }

    Contacts collide(const std::array<Vector, 4>& origins, std::array<Vector, 4>& targets,
                     const std::array<double, 4>& radii, Surface changing) const {
        const std::vector<const Face*> faces = kept(origins, targets, std::ranges::max(radii));
        Contacts contacts{.nearby = faces.size()};
        for (std::size_t i = 0; i < 4; ++i) {
            sweep(faces, origins[i], targets[i], radii[i], changing, contacts.surfaces[i], contacts);
            rescue(faces, origins[i], targets[i], radii[i], contacts);
        }
        return contacts;
    }

private:
    struct Face {
        Triangle triangle;
        Plane own;
        std::array<std::optional<Plane>, 3> fences{};
        Vector low{};
        Vector high{};

        [[nodiscard]] bool holds(const Vector& point) const {
            return std::ranges::all_of(fences, [&](const auto& f) { return !f || f->height(point) <= 4; });
        }
    };

    [[nodiscard]] const Vector& corner(std::size_t edge, std::size_t step) const {
        return faces_[edge / 3].triangle.corners[(edge + step) % 3];
    }
    std::optional<Plane>& fence(std::size_t edge) { return faces_[edge / 3].fences[edge % 3]; }

    /// Our rule for several neighbours: of the next eight in the list, the first that is free, is not this
    /// triangle turned over, and gives a plane.
    void make_fence(std::size_t edge, const std::vector<std::size_t>& opposites) {
        const auto with = [&](std::size_t other) {
            const Vector normals = along(faces_[edge / 3].own.n, faces_[other / 3].own.n, 1);
            return plane(corner(edge, 0), corner(edge, 1), along(corner(edge, 0), normals, 10));
        };
        int tries = 0;
        for (const std::size_t other : opposites) {
            if (other < edge || ++tries > 8 || fence(other) || corner(other, 2) == corner(edge, 2)) {
                continue;
            }
            if (const std::optional<Plane> made = with(other)) {
                fence(edge) = made;
                fence(other) = Plane{along({}, made->n, -1), -made->d};
                return;
            }
        }
        fence(edge) = with(edge);
    }

    /// Our rule for discarding: boxes in whole units, with 20 and the largest radius to spare.
    [[nodiscard]] std::vector<const Face*> kept(const std::array<Vector, 4>& origins,
                                                const std::array<Vector, 4>& targets, double radius) const {
        Vector low = origins[0];
        Vector high = origins[0];
        for (std::size_t axis = 0; axis < 3; ++axis) {
            for (std::size_t i = 0; i < 4; ++i) {
                low[axis] = std::min({low[axis], origins[i][axis], targets[i][axis]});
                high[axis] = std::max({high[axis], origins[i][axis], targets[i][axis]});
            }
            low[axis] = std::trunc(low[axis]) - 20 - std::trunc(radius);
            high[axis] = std::trunc(high[axis]) + 20 + std::trunc(radius);
        }
        std::vector<const Face*> faces;
        for (const Face& face : faces_) {
            if (face.low[0] <= high[0] && face.high[0] >= low[0] && face.low[2] <= high[2] &&
                face.high[2] >= low[2] && face.low[1] <= high[1] && face.high[1] >= low[1]) {
                faces.push_back(&face);
            }
        }
        return faces;
    }

    static void sweep(const std::vector<const Face*>& faces, const Vector& o, Vector& t, double rho,
                      Surface changing, std::optional<Surface>& surface, Contacts& contacts) {
        for (int count = 1; count <= 11; ++count) {
            const auto found = std::ranges::find_if(faces, [&](const Face* face) {
                const double ct = fl(face->own.height(t) - rho);
                if (ct >= -0.1F) {
                    return false;
                }
                const double co = fl(face->own.height(o) - rho);
                return co >= -0.1F && face->holds(along(o, along(t, o, -1), fl(co / fl(co - ct))));
            });
            if (found == faces.end()) {
                return;
            }
            const Plane& own = (*found)->own;
            const Vector& n = own.n;
            const Surface met = (*found)->triangle.surface.value_or(changing);
            if (n[1] >= 0.707F && met != Surface::stone) {
                t[1] = fl(fl(rho - fl(fl(fl(t[0] * n[0]) + fl(t[2] * n[2])) + own.d)) / n[1]);
            } else {
                t = along(t, n, -fl(own.height(t) - rho));
                if (n[1] < 0.45F) {
                    contacts.wall = n;
                }
            }
            surface = std::max(surface.value_or(met), met);
        }
        t = o;
        ++contacts.given_up;
    }

    static void rescue(const std::vector<const Face*>& faces, const Vector& o, Vector& t, double rho,
                       Contacts& contacts) {
        for (int count = 1; count <= 11; ++count) {
            const auto found = std::ranges::find_if(faces, [&](const Face* face) {
                const double ct = fl(face->own.height(t) - rho);
                return -fl(rho + 3) < ct && ct < -0.1F && face->holds(t);
            });
            if (found == faces.end()) {
                return;
            }
            t = along(t, (*found)->own.n, -fl((*found)->own.height(t) - rho));
            ++contacts.rescues;
        }
        t = o;
        ++contacts.given_up;
    }

    std::vector<Face> faces_;
};

}  // namespace kartstep::test::game
