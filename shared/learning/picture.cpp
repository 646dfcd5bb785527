#include "learning/picture.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <vector>

#include "learning/wall_map.hpp"
#include "race/rules.hpp"

namespace kartstep::learning {
namespace {

using Colour = std::array<std::uint8_t, 3>;

constexpr float picture_metres = 80;  ///< Across it.

constexpr Colour void_colour{24, 26, 32};
constexpr std::array<Colour, surface_names.size()> surface_colours{
    {{96, 98, 104}, {74, 128, 66}, {200, 180, 124}, {186, 220, 236}}};
constexpr Colour zipper_colour{236, 140, 40};
constexpr Colour rescue_colour{44, 70, 130};
constexpr Colour wall_colour{236, 236, 236};
/// By kind. Policies were trained on these, so they do not follow the rules' own.
constexpr std::array<Colour, 4> classic_colours{{{244, 220, 60}, {70, 200, 240}, {170, 110, 220}, {8, 8, 8}}};
constexpr Colour danger_colour{255, 0, 255};
constexpr Colour team_colour{60, 230, 110};
constexpr Colour own_colour{230, 50, 50};
constexpr Colour learner_colour{250, 160, 170};
constexpr Colour bot_colour{70, 110, 250};

class Canvas {
public:
    Canvas(const Body& body, std::size_t side, std::span<std::uint8_t> pixels)
        : origin_{body.position}, forward_{Flat::of(direction(body.heading))}, side_{side}, pixels_{pixels} {
        for (std::size_t pixel = 0; pixel < side_ * side_; ++pixel) {
            paint(pixel, void_colour);
        }
    }

    /// Of floors that lie over one another, the one nearest to the kart's height shows.
    void floor(const Facet& facet, Colour colour) {
        const Vec3 a = facet.corners[0].position();
        const Vec3 b = facet.corners[1].position();
        const Vec3 c = facet.corners[2].position();
        const std::array<Flat, 3> corners{pixel_of(Flat::of(a)), pixel_of(Flat::of(b)),
                                          pixel_of(Flat::of(c))};
        const auto side = [&](std::size_t from, Flat point) {
            return dot(point - corners[from], (corners[(from + 1) % 3] - corners[from]).right());
        };
        const float area = side(0, corners[2]);
        each_pixel(corners, 0, [&](std::size_t pixel, Flat point) {
            const std::array<float, 3> shares{side(1, point) / area, side(2, point) / area,
                                              side(0, point) / area};
            const float gap = std::abs(shares[0] * to_float(a.y) + shares[1] * to_float(b.y) +
                                       shares[2] * to_float(c.y) - to_float(origin_.y - ride_height));
            if (std::ranges::min(shares) >= -1e-4F && gap < height_gaps_[pixel]) {
                height_gaps_[pixel] = gap;
                paint(pixel, colour);
            }
        });
    }

    /// All within `radius` metres of the line.
    void stroke(Flat start, Flat span, float radius, Colour colour) {
        const std::array<Flat, 2> ends{pixel_of(start), pixel_of(start + span)};
        const Flat along = ends[1] - ends[0];
        each_pixel(ends, radius * pixels_per_metre_, [&](std::size_t pixel, Flat point) {
            const float share =
                std::clamp(dot(point - ends[0], along) / (dot(along, along) + 1e-6F), 0.0F, 1.0F);
            if ((point - ends[0] - along * share).length() <= radius * pixels_per_metre_) {
                paint(pixel, colour);
            }
        });
    }

private:
    /// On the picture, `x` runs right and `z` down. The kart is three quarters of the way down.
    [[nodiscard]] Flat pixel_of(Flat point) const {
        const Flat offset = (point - Flat::of(origin_)) * pixels_per_metre_;
        return Flat{0.5F, 0.75F} * static_cast<float>(side_) +
               Flat{dot(offset, forward_.right()), -dot(offset, forward_)};
    }

    /// Visits the pixels of the box round the points, with the centre of each.
    void each_pixel(std::span<const Flat> points, float margin, const auto& visit) const {
        const auto extent = [&](float Flat::* axis) {
            const auto [least, most] = std::ranges::minmax(points, {}, axis);
            const auto inside = [&](float at) {
                return static_cast<std::size_t>(std::clamp(at, 0.0F, static_cast<float>(side_)));
            };
            return std::pair{inside(least.*axis - margin), inside(most.*axis + margin + 1)};
        };
        const auto [left, right] = extent(&Flat::x);
        const auto [top, bottom] = extent(&Flat::z);
        for (std::size_t row = top; row < bottom; ++row) {
            for (std::size_t column = left; column < right; ++column) {
                visit(row * side_ + column,
                      Flat{static_cast<float>(column) + 0.5F, static_cast<float>(row) + 0.5F});
            }
        }
    }

    void paint(std::size_t pixel, Colour colour) const {
        std::ranges::copy(colour, pixels_.subspan(pixel * colour.size()).begin());
    }

    Vec3 origin_;
    Flat forward_;
    std::size_t side_;
    float pixels_per_metre_ = static_cast<float>(side_) / picture_metres;
    std::span<std::uint8_t> pixels_;
    std::vector<float> height_gaps_ = std::vector<float>(side_ * side_, std::numeric_limits<float>::max());
};

Colour colour_of(const Material& material) {
    if (material.zipper || material.rescue) {
        return material.rescue ? rescue_colour : zipper_colour;
    }
    return surface_colours[static_cast<std::size_t>(material.surface)];
}

void draw_objects(Canvas& canvas, const Race& race, const RaceState& state) {
    const std::span<const ObjectKind> kinds = race.rules().kinds();
    std::vector<GameObject> objects;
    race.rules().list_objects(race, state, {}, objects);
    std::erase_if(objects, [&](const GameObject& object) { return object.kind >= kinds.size(); });
    // The largest first, so that none hides another.
    std::ranges::stable_sort(objects, {}, [&](const GameObject& object) { return -kinds[object.kind].size; });
    for (const GameObject& object : objects) {
        const ObjectKind& kind = kinds[object.kind];
        const Flat centre = Flat::of(object.position);
        const float radius = std::max(to_float(kind.size), 0.6F);
        if (race.setup().game.is_classic()) {
            canvas.stroke(centre, {}, radius, classic_colours.at(object.kind));
            continue;
        }
        if (kind.role == Role::danger) {
            canvas.stroke(centre, {}, radius + 0.3F, danger_colour);
        }
        const auto channel = [&](unsigned shift) { return static_cast<std::uint8_t>(kind.colour >> shift); };
        canvas.stroke(centre, {}, radius, {channel(16), channel(8), channel(0)});
    }
}

}  // namespace

void draw_picture(const Episode& episode, std::size_t kart, std::size_t side,
                  std::span<std::uint8_t> pixels) {
    const RaceState& state = episode.state();
    const TrackData& data = episode.race().track().data();
    Canvas canvas{state.karts[kart].body, side, pixels};
    for (const Triangle& triangle : data.triangles) {
        if (const Facet facet = facet_of(data, triangle);
            abs(normalized(facet.area()).y) >= floor_normal_min) {
            canvas.floor(facet, colour_of(data.materials[triangle.material]));
        }
    }
    for (const WallLine& line : episode.analysis().observer().walls().lines()) {
        canvas.stroke(line.start, line.span, 0.25F, wall_colour);
    }
    draw_objects(canvas, episode.race(), state);
    const auto draw_kart = [&](std::size_t index, Colour colour) {
        const Body& body = state.karts[index].body;
        canvas.stroke(Flat::of(body.position), {}, to_float(kart_radius), colour);
        canvas.stroke(Flat::of(body.position), Flat::of(direction(body.heading)) * 1.2F, 0.25F, colour);
    };
    for (std::size_t other = 0; other < episode.race().kart_count(); ++other) {
        if (!state.karts[other].tally.eliminated()) {
            const Colour rival_colour = episode.lineup()[other] ? bot_colour : learner_colour;
            draw_kart(other, episode.race().are_team_mates(kart, other) ? team_colour : rival_colour);
        }
    }
    draw_kart(kart, own_colour);
}

}  // namespace kartstep::learning
