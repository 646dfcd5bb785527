#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <cstddef>
#include <initializer_list>
#include <memory>
#include <span>
#include <vector>

#include "learning/action.hpp"

// What the files that make up `kartstep._native` share. python/kartstep/_native.pyi describes the result.

namespace kartstep::python {

namespace nb = nanobind;
using namespace learning;

void bind_plan(nb::module_& module);
void bind_races(nb::module_& module);
void bind_replay(nb::module_& module);
void bind_tournament(nb::module_& module);
void bind_live(nb::module_& module);

/// What `kartstep.policy.action_array` returns: a row for each learner.
using ActionArray = nb::ndarray<const double, nb::ndim<2>, nb::c_contig, nb::device::cpu>;

/// Throws `InputError`.
[[nodiscard]] inline std::vector<Input> inputs_from(const ActionArray& actions) {
    return inputs_from_actions({actions.data(), actions.size()}, actions.shape(1));
}

template <class Value>
using Array = nb::ndarray<nb::numpy, Value>;

template <class Value>
[[nodiscard]] std::span<Value> span_of(const Array<Value>& array) {
    return {array.data(), array.size()};
}

/// A NumPy array that owns its memory, which the caller must fill.
template <class Value>
[[nodiscard]] Array<Value> new_array(std::initializer_list<std::size_t> shape) {
    std::size_t size = 1;
    for (const std::size_t extent : shape) {
        size *= extent;
    }
    using Block = Value[];  // NOLINT(modernize-avoid-c-arrays): a vector would be zeroed first.
    auto values = std::make_unique_for_overwrite<Block>(size);
    const nb::capsule owner{values.get(), [](void* block) noexcept { delete[] static_cast<Value*>(block); }};
    return Array<Value>{values.release(), shape, owner};
}

}  // namespace kartstep::python
