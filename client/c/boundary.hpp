#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "base/bytes.hpp"
#include "client/c/kartstep.h"
#include "client/pose.hpp"

// What every function of the C API does on the way in and out.
//
// A field that is added to a struct must start at or beyond the struct's former size: an older caller leaves
// its padding undefined. A struct of options must have no padding, which an older library would take for an
// option that it does not know.

namespace kartstep::capi {

/// KARTSTEP_ERROR_ARGUMENT. An `InputError` is KARTSTEP_ERROR_INPUT.
class ArgumentError : public std::invalid_argument {
public:
    ArgumentError(std::string_view name, std::string_view fault)
        : std::invalid_argument{std::string{name} + " " + std::string{fault}} {}
};

/// KARTSTEP_ERROR_STATE.
class StateError : public std::logic_error {
public:
    using std::logic_error::logic_error;
};

/// Turns the exception being handled into a status and the thread's last error.
[[nodiscard]] kartstep_status report_exception() noexcept;

/// Runs the body of a function. One that returns nothing has succeeded.
template <class Body>
[[nodiscard]] kartstep_status guarded(Body body) noexcept {
    try {
        if constexpr (std::is_void_v<decltype(body())>) {
            body();
            return KARTSTEP_OK;
        } else {
            return body();
        }
    } catch (...) {
        return report_exception();
    }
}

template <class Value>
[[nodiscard]] Value& required(Value* pointer, std::string_view name) {
    if (pointer == nullptr) {
        throw ArgumentError{name, "is null"};
    }
    return *pointer;
}

/// A session as the kind that a function needs.
template <class Kind, class Session>
[[nodiscard]] Kind& required_kind(Session* session, std::string_view kind) {
    auto* const own = dynamic_cast<Kind*>(&required(session, "session"));
    if (own == nullptr) {
        throw StateError{"the session is not " + std::string{kind}};
    }
    return *own;
}

/// An array, which may be null if it is empty.
template <class Value>
[[nodiscard]] std::span<const Value> array_of(const Value* first, std::size_t count, std::string_view name) {
    return {count > 0 ? &required(first, name) : first, count};
}

[[nodiscard]] inline ByteView bytes_at(const void* first, std::size_t count, std::string_view name) {
    return array_of(static_cast<const std::uint8_t*>(first), count, name);
}

[[nodiscard]] inline std::string_view text_or_empty(const char* text) {
    return text != nullptr ? text : "";
}

[[nodiscard]] std::vector<std::string> texts_of(const char* const* first, std::size_t count,
                                                std::string_view name);
[[nodiscard]] std::filesystem::path path_of(const char* utf8, std::string_view name);

/// Refuses NaN too.
void require_within(double value, double low, double high, std::string_view name);
/// For options that this version does not know.
void require_unset(std::uint32_t option, std::string_view name);

/// The caller's size of a struct.
[[nodiscard]] std::size_t tagged_size(const void* tagged, std::string_view name);
/// Copies a caller's struct over the start of the library's.
void read_tagged(const void* tagged, std::span<std::byte> known, std::size_t alignment,
                 std::string_view name);

/// A struct of any age as this version has it.
template <class Struct>
[[nodiscard]] Struct read_struct(const Struct* tagged, std::string_view name) {
    static_assert(sizeof(void*) != 8 || std::has_unique_object_representations_v<Struct>);
    Struct known{};
    read_tagged(tagged, std::as_writable_bytes(std::span{&known, 1}), alignof(Struct), name);
    return known;
}

/// A caller's struct of any age, checked before anything is done, and filled in afterwards.
template <class Struct>
class Output {
public:
    Output(Struct* tagged, std::string_view name) : tagged_{tagged}, size_{tagged_size(tagged, name)} {}

    [[nodiscard]] kartstep_status write(Struct value) const {
        value.size = static_cast<std::uint32_t>(size_);
        std::memset(tagged_, 0, size_);
        std::memcpy(tagged_, &value, std::min(size_, sizeof value));
        return KARTSTEP_OK;
    }

    [[nodiscard]] kartstep_status write_any(const std::optional<Struct>& value) const {
        return value ? write(*value) : KARTSTEP_NONE;
    }

    /// Writes what `convert` makes of an item of a list, if there is such an item.
    [[nodiscard]] kartstep_status write_item(const auto& items, std::size_t index, auto convert) const {
        return index < items.size() ? write(convert(items[index])) : KARTSTEP_NONE;
    }

private:
    void* tagged_;
    std::size_t size_;
};

[[nodiscard]] std::uint32_t count_of(const auto& items) {
    return static_cast<std::uint32_t>(items.size());
}

[[nodiscard]] constexpr std::uint32_t flag(bool value) {
    return value ? 1 : 0;
}

[[nodiscard]] inline std::chrono::nanoseconds nanoseconds_in(double seconds) {
    return std::chrono::round<std::chrono::nanoseconds>(std::chrono::duration<double>{seconds});
}

void store(Real3 value, std::span<float, 3> target);
void append(Real3 value, std::vector<float>& target);
[[nodiscard]] kartstep_pose to_c(const Pose& pose);
[[nodiscard]] std::int32_t to_c(PickupKind kind);

}  // namespace kartstep::capi
