#include "import/stk/graph.hpp"

#include <algorithm>

namespace kartstep::stk {
namespace {

/// Quads mark the racing surface, but karts may drive well beside it.
constexpr Fixed run_off = 12_fx;
/// Bounds the search for branches in a graph with many forks.
constexpr std::size_t steps_max = 1'000'000;

struct Quad {
    DrivelineNode node;
    bool for_bots = true;
    bool reverse_only = false;
    std::vector<std::size_t> next;
};

std::vector<Quad> read_quads(const Element& root, const Transform& to_world, const MeshBuilder& mesh) {
    constexpr std::array corner_names{"p0", "p1", "p2", "p3"};
    std::vector<Quad> quads;
    std::vector<std::array<Position, 4>> corners;
    for (const Element& element : root.children("quad")) {
        if (quads.size() == driveline_nodes_max) {
            element.fail("there are more than 60,000 quads");
        }
        std::array<Position, 4> own{};
        for (std::size_t i = 0; i < own.size(); ++i) {
            // `7:2` is point 2 of quad 7.
            const std::string text = element.text(corner_names[i]);
            const std::size_t colon = text.find(':');
            if (text.empty()) {
                element.fail(std::string{corner_names[i]} + " is missing");
            }
            own[i] = colon == std::string::npos
                         ? element.vector(corner_names[i], {})
                         : corners[element.index(text.substr(0, colon), corners.size())]
                                  [element.index(text.substr(colon + 1), 4)];
        }
        corners.push_back(own);
        const Vec3 left = mesh.point(to_world(own[0]), "a quad").position();
        const Vec3 right = mesh.point(to_world(own[1]), "a quad").position();
        const Fixed half_width = std::clamp(length(flat(right - left)) / 2, 1_fx, node_width_max);
        quads.push_back({.node = {Point::nearest((left + right) / 2), half_width, half_width, run_off},
                         .for_bots = !element.flag("ai-ignore"),
                         .reverse_only = element.text("direction") == "reverse"});
    }
    if (quads.size() < 3) {
        root.fail("a lap needs at least three quads");
    }
    return quads;
}

/// Links the quads, and returns the last of the main loop, which starts at quad 0.
std::size_t read_edges(const std::optional<Element>& root, std::vector<Quad>& quads) {
    std::size_t loop_end = quads.size() - 1;
    std::size_t links = 0;
    for (const Element& element : root ? root->children() : std::vector<Element>{}) {
        if (!element.name().starts_with("edge")) {
            continue;
        }
        const std::size_t from = element.index(element.text("from"), quads.size());
        const std::size_t to = element.index(element.text("to"), quads.size());
        if (element.name() == "edge-loop") {
            if (from != 0 || to < 2) {
                element.fail("the main loop must start at quad 0 and have at least three");
            }
            loop_end = to;
        } else if (element.name() == "edge") {
            quads[from].next.push_back(to);
        } else {
            for (std::size_t quad = from; quad < to; ++quad, ++links) {
                quads[quad].next.push_back(quad + 1);
            }
        }
        if (links > steps_max) {
            element.fail("the graph has more than a million links");
        }
    }
    return loop_end;
}

/// Up a vertical wall, quads stand over one another, and a driveline seen from above cannot tell them apart.
bool is_apart(const DrivelineNode& first, const DrivelineNode& second) {
    return length(flat(first.centre.position() - second.centre.position())) >= node_spacing_min;
}

class BranchFinder {
public:
    BranchFinder(const std::vector<Quad>& quads, const std::vector<std::uint32_t>& loop_nodes, Graph& graph,
                 Omissions& omissions)
        : quads_{quads},
          loop_nodes_{loop_nodes},
          graph_{graph},
          omissions_{omissions},
          on_path_(quads.size()) {}

    /// Adds every way from a quad of the main loop back onto it.
    void search_from(std::size_t fork) {
        path_ = {{fork}};
        while (!path_.empty()) {
            Step& step = path_.back();
            if (step.tried == quads_[step.quad].next.size() || ++steps_ > steps_max) {
                on_path_[step.quad] = false;
                path_.pop_back();
                continue;
            }
            const std::size_t next = quads_[step.quad].next[step.tried++];
            if (next < loop_nodes_.size()) {
                steps_ += path_.size();
                add_branch(next);
            } else if (!on_path_[next] && !quads_[next].reverse_only) {
                on_path_[next] = true;
                path_.push_back({next});
            }
        }
    }

private:
    struct Step {
        std::size_t quad;
        std::size_t tried = 0;
    };

    void add_branch(std::size_t join) {
        const auto loop_size = static_cast<std::uint32_t>(graph_.loop.size());
        Branch branch{.from = loop_nodes_[path_.front().quad],
                      .to = join == 0 ? loop_size : loop_nodes_[join]};
        const DrivelineNode& first = graph_.loop[branch.from];
        const DrivelineNode& last = graph_.loop[branch.to % loop_size];
        if (path_.size() == 1 && branch.to == branch.from + 1) {
            return;
        }
        std::vector<DrivelineNode> nodes;
        for (const Step& step : std::span{path_}.subspan(1)) {
            nodes.push_back(quads_[step.quad].node);
            branch.for_bots &= quads_[step.quad].for_bots;
        }
        if (nodes.empty()) {
            nodes.push_back(first);
            nodes[0].centre = Point::nearest((first.centre.position() + last.centre.position()) / 2);
        }
        for (const DrivelineNode& node : nodes) {
            if (is_apart(branch.nodes.empty() ? first : branch.nodes.back(), node) && is_apart(node, last)) {
                branch.nodes.push_back(node);
            }
        }
        const std::string label =
            "quad " + std::to_string(path_.front().quad) + " to " + std::to_string(join);
        if (branch.to <= branch.from || branch.nodes.empty()) {
            omissions_.add("branches that cross the finish line or lead backward are left out", label);
        } else if (graph_.branches.size() == branches_max) {
            omissions_.add("branches past the 32nd are left out", label);
        } else {
            graph_.branches.push_back(std::move(branch));
        }
    }

    const std::vector<Quad>& quads_;
    const std::vector<std::uint32_t>& loop_nodes_;
    Graph& graph_;
    Omissions& omissions_;
    std::vector<bool> on_path_;
    std::vector<Step> path_;
    std::size_t steps_ = 0;
};

}  // namespace

Graph read_graph(Files& files, const Path& folder, const Transform& to_world, const MeshBuilder& mesh,
                 Omissions& omissions) {
    std::vector<Quad> quads = read_quads(files.xml(folder / "quads.xml"), to_world, mesh);
    const std::size_t loop_end = read_edges(files.find_xml(folder / "graph.xml"), quads);

    Graph graph;
    std::vector<std::uint32_t> loop_nodes;  // The node that stands for each quad of the main loop.
    for (std::size_t quad = 0; quad <= loop_end; ++quad) {
        const DrivelineNode& node = quads[quad].node;
        if (quad == 0 || (is_apart(graph.loop.back(), node) && is_apart(node, graph.loop.front()))) {
            graph.loop.push_back(node);
        }
        loop_nodes.push_back(static_cast<std::uint32_t>(graph.loop.size() - 1));
    }
    BranchFinder finder{quads, loop_nodes, graph, omissions};
    for (std::size_t quad = 0; quad <= loop_end; ++quad) {
        finder.search_from(quad);
    }
    return graph;
}

}  // namespace kartstep::stk
