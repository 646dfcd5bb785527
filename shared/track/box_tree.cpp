#include "track/box_tree.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace kartstep {

BoxTree::BoxTree(std::span<const Facet> facets, std::span<const std::uint32_t> chosen) {
    if (chosen.empty()) {
        return;
    }
    std::vector<Item> items;
    items.reserve(chosen.size());
    for (const std::uint32_t triangle : chosen) {
        items.push_back({facets[triangle].box(), triangle});
    }
    boxes_.resize(2 * std::bit_ceil((items.size() + leaf_size_max - 1) / leaf_size_max));
    divide({1, 0, items.size()}, items);
    triangles_.resize(items.size());
    std::ranges::transform(items, triangles_.begin(), &Item::triangle);
}

bool BoxTree::spend_on_building(std::size_t count, Work& work) {
    constexpr std::uint64_t level_work = 25;
    // An item for a while; its index, here and in the caller's list; and up to one box.
    work.add_memory(count, sizeof(Item) + 2 * sizeof(std::uint32_t) + sizeof(Box));
    work.free_memory(count, sizeof(Item));
    return work.spend(level_work * count * static_cast<std::uint64_t>(std::bit_width(count)));
}

// Standard libraries differ in how they order equals, so ties are broken and leaves are sorted.
void BoxTree::divide(Node node, std::span<Item> items) {
    const std::span<Item> own = items.subspan(node.first, node.end - node.first);
    Box box = own.front().box;
    for (const Item& item : own) {
        box = box.joined(item.box);
    }
    boxes_[node.index] = box;
    if (node.is_leaf()) {
        std::ranges::sort(own, {}, &Item::triangle);
        return;
    }
    const auto longest = box.longest_axis();
    const auto [first, second] = node.children();
    std::ranges::nth_element(
        own, own.begin() + static_cast<std::ptrdiff_t>(first.end - first.first), {}, [&](const Item& item) {
            return std::pair{std::int64_t{item.box.low.*longest} + item.box.high.*longest, item.triangle};
        });
    divide(first, items);
    divide(second, items);
}

}  // namespace kartstep
