#pragma once

#include <array>
#include <cstddef>

#include "import/mesh/gltf_document.hpp"

namespace kartstep::mesh {

/// A glTF accessor whose ranges have been checked. It reads in place, so a count costs nothing until its
/// elements are used.
class GltfAccessor {
public:
    /// Refuses one whose elements are not of `type`, a `TINYGLTF_TYPE_`.
    GltfAccessor(const GltfDocument& document, int index, int type);

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] bool holds_indices() const;

    /// `element` must be below `size()`. Components that it lacks are 0.
    [[nodiscard]] std::array<double, 4> operator[](std::size_t element) const { return column(element, 0); }
    /// Likewise for one column of a 4 by 4 matrix.
    [[nodiscard]] std::array<double, 4> column(std::size_t element, std::size_t index) const;

private:
    /// Elements that lie `stride` bytes apart.
    struct Run {
        ByteView bytes;
        std::size_t count = 0;
        std::size_t width = 0;
        std::size_t stride = 0;

        [[nodiscard]] ByteView operator[](std::size_t i) const { return bytes.subspan(i * stride, width); }
    };

    [[nodiscard]] ByteView find(std::size_t element) const;
    [[nodiscard]] double component(ByteView bytes) const;

    std::size_t size_ = 0;
    int component_type_ = 0;
    std::size_t component_bytes_ = 0;
    bool normalized_ = false;
    Run dense_;  ///< Empty if all are 0 but the sparse ones.
    Run sparse_indices_;
    Run sparse_values_;
};

}  // namespace kartstep::mesh
