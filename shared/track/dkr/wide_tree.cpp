#include "track/dkr/wide_tree.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <utility>

namespace kartstep::dkr {

WideTree::WideTree(std::span<const Facet> facets) {
    std::vector<Item> items;
    items.reserve(facets.size());
    for (const Facet& facet : facets) {
        items.push_back({facet.box(), static_cast<std::uint32_t>(items.size())});
    }
    if (!items.empty()) {
        nodes_.reserve(items.size() / (width - 1) + depth_max);
        add_node(items);
    }
}

bool WideTree::spend_on_building(std::size_t count, Work& work) {
    constexpr std::uint64_t level_work = 25;
    // A node's size differs between platforms, and this count may not.
    constexpr std::uint64_t node_bytes = 116;
    work.add_memory(count, sizeof(Item) + node_bytes / (width - 1));
    work.free_memory(count, sizeof(Item));
    return work.spend(level_work * count * static_cast<std::uint64_t>(std::bit_width(count)));
}

Box WideTree::box_round(std::span<const Item> items) {
    Box box = items.front().box;
    for (const Item& item : items) {
        box = box.joined(item.box);
    }
    return box;
}

/// Puts neighbours in the same run of `share` items. Ties are broken, because standard libraries differ.
void WideTree::sort_into_shares(std::span<Item> items, std::size_t share) {
    if (items.size() <= share) {
        return;
    }
    const std::size_t half = items.size() > 2 * share ? 2 * share : share;
    const auto axis = box_round(items).longest_axis();
    std::ranges::nth_element(
        items, items.begin() + static_cast<std::ptrdiff_t>(half), {}, [&](const Item& item) {
            return std::pair{std::int64_t{item.box.low.*axis} + item.box.high.*axis, item.triangle};
        });
    sort_into_shares(items.first(half), share);
    sort_into_shares(items.subspan(half), share);
}

std::uint32_t WideTree::add_node(std::span<Item> items) {
    // Every child but the last is full.
    std::size_t share = 1;
    while (share * width < items.size()) {
        share *= width;
    }
    sort_into_shares(items, share);

    const auto index = static_cast<std::uint32_t>(nodes_.size());
    Node node{.holds_triangles = share == 1};
    nodes_.push_back(node);
    for (std::size_t child = 0; child < width; ++child) {
        const std::span<Item> own = items.first(std::min(share, items.size()));
        items = items.subspan(own.size());
        constexpr std::int32_t beyond = std::numeric_limits<std::int32_t>::max();
        const Box box = own.empty() ? Box{{beyond, beyond, beyond}, {}} : box_round(own);
        for (std::size_t axis = 0; const auto coordinate : {&Point::x, &Point::y, &Point::z}) {
            node.low[axis][child] = box.low.*coordinate;
            node.high[axis++][child] = box.high.*coordinate;
        }
        if (!own.empty()) {
            node.children[child] = node.holds_triangles ? own.front().triangle : add_node(own);
        }
    }
    nodes_[index] = node;
    return index;
}

}  // namespace kartstep::dkr
