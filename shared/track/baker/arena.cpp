#include "track/baker/arena.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <utility>

#include "track/baker/mesh.hpp"

namespace kartstep {
namespace {

/// The floor is cut into rings this many metres wide, and each ring into sectors.
constexpr Fixed ring_width = 2_fx;
constexpr int floor_sectors = 64;
constexpr int pillar_sides = 12;
/// Metres of sand round the pit, which warn of it and slow a kart that strays there.
constexpr Fixed pit_border = 2_fx;

Angle share_of_turn(int count, int of) {
    return Angle::from_turns(Fixed::ratio(count, of));
}

class ArenaBaker {
public:
    explicit ArenaBaker(const ArenaPlan& plan) : plan_{plan}, data_{.layout = Layout::arena} {}

    Result<TrackData> run() && {
        add_dish();
        for (const ArenaPlan::Pillar& pillar : plan_.pillars) {
            add_pillar(pillar);
        }
        for (const ArenaPlan::Wedge& wedge : plan_.wedges) {
            add_wedge(wedge);
        }
        add_spawn_points();
        for (const auto& [place, kind] : plan_.pickups) {
            data_.pickups.push_back({Point::nearest(on_floor(place)), kind});
        }
        for (const auto& [name, place, heading] : plan_.markers) {
            data_.markers.push_back(
                {.name = name, .position = Point::nearest(on_floor(place)), .heading = heading});
        }
        if (std::optional<Problem> problem = validate(data_)) {
            return *std::move(problem);
        }
        return std::move(data_);
    }

private:
    /// Vertices, anticlockwise seen from above.
    using Outline = std::vector<std::uint32_t>;

    [[nodiscard]] Vec3 on_floor(Vec2 place) const {
        const Fixed share =
            std::max(length(place) - plan_.level_radius, Fixed{}) / (plan_.radius - plan_.level_radius);
        return at_height(place, plan_.depth * share * share);
    }

    std::uint32_t add_vertex(Vec3 position) {
        data_.vertices.push_back(Point::nearest(position));
        return static_cast<std::uint32_t>(data_.vertices.size() - 1);
    }

    /// Two neighbouring corners may be the same.
    void add_quad(std::array<std::uint32_t, 4> corners, const Material& material) {
        const auto [a, b, c, d] = corners;
        for (const std::array<std::uint32_t, 3> half : {std::array{a, b, c}, std::array{a, c, d}}) {
            if (half[0] != half[1] && half[1] != half[2] && half[2] != half[0]) {
                data_.triangles.push_back({half, baker::material_index(data_, material)});
            }
        }
    }

    template <class Place>
    Outline add_circle(int sides, Place place) {
        Outline outline;
        for (int i = 0; i < sides; ++i) {
            outline.push_back(add_vertex(place(direction(share_of_turn(i, sides)))));
        }
        return outline;
    }

    /// Faces outward if `from` is the lower.
    void add_wall(const Outline& from, const Outline& to) {
        for (std::size_t i = 0; i < from.size(); ++i) {
            const std::size_t next = (i + 1) % from.size();
            add_quad({from[i], from[next], to[next], to[i]}, baker::wall_material());
        }
    }

    [[nodiscard]] bool near_pit(Fixed radius, Angle bearing, Fixed margin) const {
        const ArenaPlan::Pit& pit = plan_.pit;
        const Fixed aside =
            abs((bearing - pit.bearing).radians()) - Angle::from_degrees(pit.spread).radians();
        return radius > pit.inner - margin && radius < pit.outer + margin && aside * pit.inner < margin;
    }

    void add_dish() {
        Outline inner(floor_sectors, add_vertex({}));
        for (Fixed radius = ring_width; radius <= plan_.radius; radius += ring_width) {
            Outline outer = add_circle(floor_sectors, [&](Vec2 way) { return on_floor(way * radius); });
            const Fixed middle = radius - ring_width / 2;
            for (std::size_t i = 0; i < outer.size(); ++i) {
                const std::size_t next = (i + 1) % outer.size();
                const Angle bearing = share_of_turn(2 * static_cast<int>(i) + 1, 2 * floor_sectors);
                if (!near_pit(middle, bearing, {})) {
                    add_quad({inner[i], outer[i], outer[next], inner[next]},
                             default_material(near_pit(middle, bearing, pit_border) ? Surface::sand
                                                                                    : Surface::road));
                }
            }
            inner = std::move(outer);
        }
        const Fixed top = plan_.depth + plan_.wall;
        add_wall(add_circle(floor_sectors, [&](Vec2 way) { return at_height(way * plan_.radius, top); }),
                 inner);
    }

    void add_pillar(const ArenaPlan::Pillar& pillar) {
        const auto add_level = [&](Fixed height) {
            return add_circle(pillar_sides, [&](Vec2 way) {
                return at_height(pillar.centre + way * pillar.radius, height);
            });
        };
        const Vec3 cap = on_floor(pillar.centre) + at_height({}, pillar.height);
        // From the level of the lowest floor, so that no gap shows on a slope.
        const Outline foot = add_level({});
        const Outline top = add_level(cap.y);
        add_wall(foot, top);
        add_wall(top, Outline(top.size(), add_vertex(cap)));
    }

    void add_wedge(const ArenaPlan::Wedge& wedge) {
        const Vec2 forward = direction(wedge.heading);
        const auto add_edge = [&](Fixed along, Fixed height) {
            const Vec2 middle = wedge.foot + forward * along;
            const Vec2 aside = right_of(forward) * (wedge.width / 2);
            return std::array{add_vertex(at_height(middle - aside, height)),
                              add_vertex(at_height(middle + aside, height))};
        };
        const auto foot = add_edge({}, {});
        const auto lip = add_edge(wedge.length, wedge.height);
        const auto back = add_edge(wedge.length, {});
        add_quad({foot[0], foot[1], lip[1], lip[0]}, default_material(Surface::road));
        add_wall({foot[0], foot[1], back[1], back[0]}, {foot[0], foot[1], lip[1], lip[0]});
    }

    /// Each is opposite the one before it, and each pair far from the last, so a few karts start well apart.
    void add_spawn_points() {
        for (const int place : {3, 7, 1, 5, 4, 0, 6, 2}) {
            for (const int half : {0, 16}) {
                const Vec2 way = direction(share_of_turn(2 * place + 1 + half, 32));
                data_.grid.push_back({Point::nearest(on_floor(way * plan_.spawn_radius)), heading_of(-way)});
            }
        }
    }

    const ArenaPlan& plan_;
    TrackData data_;
};

}  // namespace

Result<TrackData> bake(const ArenaPlan& plan) {
    return ArenaBaker{plan}.run();
}

}  // namespace kartstep
