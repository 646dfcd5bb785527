#include "import/mesh/gltf_accessor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <ranges>

#include "codec/integers.hpp"

namespace kartstep::mesh {
namespace {

/// 0 for a type that glTF does not allow.
std::size_t bytes_in(int component_type) {
    switch (component_type) {
        case TINYGLTF_COMPONENT_TYPE_BYTE:
        case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
            return 1;
        case TINYGLTF_COMPONENT_TYPE_SHORT:
        case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
            return 2;
        case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT:
        case TINYGLTF_COMPONENT_TYPE_FLOAT:
            return 4;
        default:
            return 0;
    }
}

}  // namespace

GltfAccessor::GltfAccessor(const GltfDocument& document, int index, int type) {
    const tinygltf::Accessor& accessor = document.at(document.model.accessors, index, "accessor");
    size_ = accessor.count;
    component_type_ = accessor.componentType;
    component_bytes_ = bytes_in(component_type_);
    normalized_ = accessor.normalized;

    // Every number here is below 2^32, or was negative and is refused first, so nothing overflows.
    const auto run = [&](int view_index, auto offset, auto count, std::size_t width) {
        const tinygltf::BufferView& view = document.at(document.model.bufferViews, view_index, "buffer view");
        const ByteView buffer = document.at(document.model.buffers, view.buffer, "buffer").data;
        const auto start = static_cast<std::uint64_t>(offset);
        const auto elements = static_cast<std::uint64_t>(count);
        const std::size_t stride = std::max(view.byteStride, width);
        if (width == 0 || view.byteOffset + view.byteLength > buffer.size() || start > view.byteLength ||
            elements > view.byteLength ||
            (elements > 0 && start + (elements - 1) * stride + width > view.byteLength)) {
            document.fail(fmt::format("accessor {} reaches beyond its buffer", index));
        }
        return Run{buffer.subspan(view.byteOffset + static_cast<std::size_t>(start)),
                   static_cast<std::size_t>(elements), width, stride};
    };
    if (accessor.type != type || component_bytes_ == 0) {
        document.fail(fmt::format("accessor {} has the wrong type for its use", index));
    }
    const std::size_t width =
        component_bytes_ *
        static_cast<std::size_t>(tinygltf::GetNumComponentsInType(static_cast<std::uint32_t>(type)));
    if (accessor.bufferView >= 0) {
        dense_ = run(accessor.bufferView, accessor.byteOffset, size_, width);
    }
    if (const auto& sparse = accessor.sparse; sparse.isSparse) {
        sparse_indices_ = run(sparse.indices.bufferView, sparse.indices.byteOffset, sparse.count,
                              bytes_in(sparse.indices.componentType));
        sparse_values_ = run(sparse.values.bufferView, sparse.values.byteOffset, sparse.count, width);
    }
}

bool GltfAccessor::holds_indices() const {
    return !normalized_ && (component_type_ == TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE ||
                            component_type_ == TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT ||
                            component_type_ == TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT);
}

std::array<double, 4> GltfAccessor::column(std::size_t element, std::size_t index) const {
    const ByteView whole = find(element);
    const ByteView bytes = whole.subspan(std::min(whole.size(), index * 4 * component_bytes_));
    std::array<double, 4> value{};
    for (std::size_t i = 0; i < value.size() && i * component_bytes_ < bytes.size(); ++i) {
        value[i] = component(bytes.subspan(i * component_bytes_, component_bytes_));
    }
    return value;
}

/// Sparse indices ascend. If a file's do not, some of its values are missed, and nothing worse.
ByteView GltfAccessor::find(std::size_t element) const {
    const auto slots = std::views::iota(std::uint32_t{0}, static_cast<std::uint32_t>(sparse_indices_.count));
    const auto element_in = [&](std::size_t slot) -> std::size_t {
        return static_cast<std::size_t>(read_little_endian(sparse_indices_[slot]));
    };
    const auto slot = std::ranges::lower_bound(slots, element, {}, element_in);
    if (slot != slots.end() && element_in(*slot) == element) {
        return sparse_values_[*slot];
    }
    return dense_.count > 0 ? dense_[element] : ByteView{};
}

double GltfAccessor::component(ByteView bytes) const {
    const auto bits = static_cast<std::uint32_t>(read_little_endian(bytes));
    const auto scaled = [&](double value, double most) {
        return normalized_ ? std::max(value / most, -1.0) : value;
    };
    switch (component_type_) {
        case TINYGLTF_COMPONENT_TYPE_FLOAT:
            return std::bit_cast<float>(bits);
        case TINYGLTF_COMPONENT_TYPE_BYTE:
            return scaled(static_cast<std::int8_t>(bits), 127);
        case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
            return scaled(bits, 255);
        case TINYGLTF_COMPONENT_TYPE_SHORT:
            return scaled(static_cast<std::int16_t>(bits), 32767);
        case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
            return scaled(bits, 65535);
        default:
            return bits;
    }
}

}  // namespace kartstep::mesh
