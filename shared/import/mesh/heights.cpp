#include "import/mesh/heights.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "codec/error.hpp"
#include "codec/to_double.hpp"
#include "import/placement.hpp"
#include "track/floors.hpp"
#include "track/position_text.hpp"
#include "track/steep_road.hpp"

namespace kartstep::mesh {
namespace {

/// Metres between samples at most: so few that the next is on the same floor.
constexpr Fixed sample_spacing = 1_fx;
constexpr Fixed sample_rise_max = sample_spacing * floor_slope_max;
constexpr int samples_per_node = 4;
/// A floor with less than this many metres over it is covered, and no place to drive.
constexpr Fixed headroom_min = 1.5_fx;
/// Metres that a driveline may run over its road, as `Track::ground_at` has it.
constexpr Fixed driveline_hover_max = 5_fx;
/// Units of work for all probes, which bounds the time to seconds.
constexpr std::uint64_t probing_work_max = 2'000'000'000;

struct HeightSample {
    DrivelineNode node;
    bool has_height = false;
    bool is_kept = false;    ///< It becomes a node.
    bool is_adrift = false;  ///< The way to it left its floor, so it may be under the road.

    void set_height(Fixed metres) {
        node.centre.y = Point::steps(metres);
        has_height = true;
    }
    [[nodiscard]] Vec3 position() const { return node.centre.position(); }
};

/// The rows, and points between them wherever one lacks its height.
std::vector<HeightSample> samples_along(const Way& way, bool closed) {
    std::vector<HeightSample> samples;
    for (std::size_t i = 0; i < way.nodes.size(); ++i) {
        samples.push_back({way.nodes[i], !way.lacks_height[i], true});
        const std::size_t next = (i + 1) % way.nodes.size();
        if ((next == 0 && !closed) || (!way.lacks_height[i] && !way.lacks_height[next])) {
            continue;
        }
        const Fixed span = length(flat(way.nodes[next].centre.position() - way.nodes[i].centre.position()));
        const auto pieces = static_cast<int>((span / sample_spacing).floor()) + 1;
        for (int piece = 1; piece < pieces; ++piece) {
            samples.push_back({blend(way.nodes[i], way.nodes[next], Fixed::ratio(piece, pieces)), false,
                               piece % samples_per_node == 0});
        }
        if (samples.size() > driveline_nodes_max * samples_per_node) {
            throw InputError{way.place, "is too long: it needs more than 60,000 nodes"};
        }
    }
    return samples;
}

/// The floors that a kart can stand on. Empty if they are too crowded to index.
std::optional<Floors> drivable_floors(const TrackData& mesh) {
    std::vector<Facet> facets;
    for (const auto& [corners, material] : mesh.triangles) {
        const Facet facet{{mesh.vertices[corners[0]], mesh.vertices[corners[1]], mesh.vertices[corners[2]]}};
        if (!mesh.materials[material].rescue && abs(normalized(facet.area()).y) >= floor_normal_min) {
            facets.push_back(facet);
        }
    }
    return Floors::build(facets);
}

class HeightFinder {
public:
    HeightFinder(Floors floors, std::string course)
        : floors_{std::move(floors)}, course_{std::move(course)} {}

    /// Whether the one height of a driveline's rows only fills their column. It is meant if the lap starts on
    /// the road, and leaves it only to jump.
    [[nodiscard]] bool is_placeholder(Way way, bool closed) {
        way.lacks_height.assign(way.nodes.size(), true);
        const std::vector<HeightSample> samples = samples_along(way, closed);
        const Fixed level = samples.front().position().y;
        std::optional<Fixed> before;
        for (const HeightSample& sample : samples) {
            const Fixed floor = floor_below(sample.position(), level + headroom_min);
            const bool on_road = floor >= level - driveline_hover_max;
            // The road starts at another height, or climbs or sinks out of reach.
            const bool is_first = &sample == samples.data();
            if (!on_road && (is_first ? !top_floors(sample.position()).empty()
                                      : before && floor_after(sample.position(), *before))) {
                return true;
            }
            before = on_road ? std::optional{floor} : std::nullopt;
        }
        return false;
    }

    void complete(Way& way, bool closed) {
        if (std::ranges::none_of(way.lacks_height, std::identity{})) {
            return;
        }
        std::vector<HeightSample> samples = samples_along(way, closed);
        complete(samples, way.place);
        way.nodes.clear();
        way.lacks_height.clear();
        for (const HeightSample& sample : samples) {
            if (sample.is_kept) {
                way.nodes.push_back(sample.node);
            }
        }
    }

    void complete(Mark& mark) {
        if (mark.lacks_height) {
            mark.point.y = Point::steps(only_floor(mark.point.position(), mark.place).value_or(Fixed{}));
        }
    }

private:
    /// Starts where the height is certain, and follows the floor both ways from there, as a kart would.
    void complete(std::span<HeightSample> samples, const std::string& place) {
        auto start = std::ranges::find_if(samples, &HeightSample::has_height);
        if (start == samples.end()) {
            start = std::ranges::find_if(samples, [&](const HeightSample& sample) {
                return top_floors(sample.position()).size() == 1;
            });
        }
        if (start == samples.end()) {
            for (const HeightSample& sample : samples) {
                static_cast<void>(only_floor(sample.position(), place));
            }
            throw InputError{
                place, "has no floor under it anywhere; a plot of the mesh alone shows its coordinates"};
        }
        if (!start->has_height) {
            start->set_height(top_floors(start->position()).front());
        }
        const auto follow = [&](const HeightSample& from, HeightSample& to) {
            if (!to.has_height) {
                const Fixed before = from.position().y;
                if (const std::optional<Fixed> floor =
                        from.is_adrift ? std::nullopt : floor_after(to.position(), before)) {
                    to.set_height(*floor);
                    return;
                }
                const std::optional<Fixed> only = only_floor(to.position(), place);
                to.is_adrift = from.is_adrift || only.has_value();
                to.set_height(only.value_or(before));  // Over a gap it keeps its height.
            }
        };
        for (auto sample = start + 1; sample != samples.end(); ++sample) {
            follow(sample[-1], *sample);
        }
        for (auto sample = start; sample != samples.begin(); --sample) {
            follow(*sample, sample[-1]);
        }
    }

    /// Far below everything if there is none.
    [[nodiscard]] Fixed floor_below(Vec3 point, Fixed height) {
        if (work_.units() > probing_work_max) {
            throw InputError{course_, "crosses too many floors to find its heights; give them"};
        }
        return floors_.probe(at_height(flat(point), height), work_).floor;
    }

    /// The floor that goes on from one at `height`, a sample away.
    [[nodiscard]] std::optional<Fixed> floor_after(Vec3 point, Fixed height) {
        const Fixed floor = floor_below(point, height + sample_rise_max);
        return floor >= height - sample_rise_max ? std::optional{floor} : std::nullopt;
    }

    /// The heights of the highest two that have headroom, or of as many as there are.
    [[nodiscard]] std::vector<Fixed> top_floors(Vec3 point) {
        std::vector<Fixed> heights;
        for (Fixed floor = floor_below(point, world_extent); floor >= -world_extent && heights.size() < 2;
             floor = floor_below(point, floor - headroom_min)) {
            heights.push_back(floor);
        }
        return heights;
    }

    /// Refuses a choice of floors.
    [[nodiscard]] std::optional<Fixed> only_floor(Vec3 point, const std::string& place) {
        const std::vector<Fixed> heights = top_floors(point);
        if (heights.size() > 1) {
            throw InputError{place,
                             fmt::format("could be on the floor at a height of {:.1f} m or on the one at "
                                         "{:.1f} m, near {}; give a row there its height, and leave "
                                         "empty those that the floor settles",
                                         to_double(heights[0]), to_double(heights[1]),
                                         position_text(at_height(flat(point), heights[0])))};
        }
        return heights.empty() ? std::nullopt : std::optional{heights.front()};
    }

    Floors floors_;
    std::string course_;  ///< For messages.
    Work work_;
};

/// Whether it is rows that all give this height, in steps.
bool is_written_at(const Way& way, std::int32_t level) {
    return !way.lacks_height.empty() && std::ranges::none_of(way.lacks_height, std::identity{}) &&
           std::ranges::all_of(way.nodes, [&](const DrivelineNode& node) { return node.centre.y == level; });
}

void forget_height(Course& course, Way& driveline, std::int32_t level) {
    driveline.lacks_height.flip();
    for (Way& branch : course.branches) {
        if (is_written_at(branch, level)) {
            branch.lacks_height.flip();
        }
    }
    for (Mark& mark : course.marks) {
        mark.lacks_height |= mark.point.y == level;
    }
}

}  // namespace

void take_heights_from_floor(Course& course, const TrackData& mesh) {
    Way none;
    Way& driveline = course.driveline ? *course.driveline : none;
    const bool closed = mesh.layout == Layout::circuit;
    const std::int32_t level = driveline.nodes.empty() ? 0 : driveline.nodes.front().centre.y;
    const bool is_level = is_written_at(driveline, level);
    const auto lacks_some = [](const Way& way) {
        return std::ranges::any_of(way.lacks_height, std::identity{});
    };
    if (!is_level && !lacks_some(driveline) && std::ranges::none_of(course.branches, lacks_some) &&
        std::ranges::none_of(course.marks, &Mark::lacks_height)) {
        return;
    }
    // Building the track says where a mesh is too crowded.
    std::optional<Floors> floors = drivable_floors(mesh);
    if (!floors) {
        return;
    }
    HeightFinder finder{*std::move(floors), course.driveline ? driveline.place : course.marks.front().place};
    if (is_level && finder.is_placeholder(driveline, closed)) {
        forget_height(course, driveline, level);
    }
    finder.complete(driveline, closed);
    for (Way& branch : course.branches) {
        finder.complete(branch, false);
    }
    for (Mark& mark : course.marks) {
        finder.complete(mark);
    }
}

}  // namespace kartstep::mesh
