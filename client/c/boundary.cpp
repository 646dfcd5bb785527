#include "client/c/boundary.hpp"

#include <fmt/format.h>

#include <new>

#include "base/paths.hpp"
#include "client/c/per_thread.hpp"
#include "codec/error.hpp"
#include "codec/text.hpp"

namespace kartstep::capi {
namespace {

/// No struct will grow to this, so a larger size was never set.
constexpr std::size_t struct_bytes_max = 4096;

struct ErrorText {
    std::string text;
};

thread_local const char* last_error = "";

kartstep_status fail(kartstep_status status, const char* message) noexcept {
    try {
        std::string& text = per_thread<ErrorText>().text;
        text = printable(message);
        last_error = text.c_str();
    } catch (const std::bad_alloc&) {
        last_error = "out of memory";
    }
    return status;
}

}  // namespace

kartstep_status report_exception() noexcept {
    try {
        throw;
    } catch (const ArgumentError& error) {
        return fail(KARTSTEP_ERROR_ARGUMENT, error.what());
    } catch (const InputError& error) {
        return fail(KARTSTEP_ERROR_INPUT, error.what());
    } catch (const StateError& error) {
        return fail(KARTSTEP_ERROR_STATE, error.what());
    } catch (const std::bad_alloc&) {
        return fail(KARTSTEP_ERROR_MEMORY, "out of memory");
    } catch (const std::exception& error) {
        return fail(KARTSTEP_ERROR_INTERNAL, error.what());
    } catch (...) {
        return fail(KARTSTEP_ERROR_INTERNAL, "an unknown exception");
    }
}

std::vector<std::string> texts_of(const char* const* first, std::size_t count, std::string_view name) {
    std::vector<std::string> texts;
    for (const char* const text : array_of(first, count, name)) {
        texts.emplace_back(&required(text, fmt::format("{}[{}]", name, texts.size())));
    }
    return texts;
}

std::filesystem::path path_of(const char* utf8, std::string_view name) {
    return to_path(&required(utf8, name));
}

void require_within(double value, double low, double high, std::string_view name) {
    if (std::isnan(value) || value < low || value > high) {
        throw ArgumentError{name, fmt::format("must be from {} to {}, not {}", low, high, value)};
    }
}

void require_unset(std::uint32_t option, std::string_view name) {
    if (option != 0) {
        throw ArgumentError{name, "sets an option that needs a later version of the library"};
    }
}

std::size_t tagged_size(const void* tagged, std::string_view name) {
    const std::uint32_t size = required(static_cast<const std::uint32_t*>(tagged), name);
    if (size == 0 || size % sizeof size != 0 || size > struct_bytes_max) {
        throw ArgumentError{name, fmt::format("has the size {}: set it to the struct's sizeof", size)};
    }
    return size;
}

void read_tagged(const void* tagged, std::span<std::byte> known, std::size_t alignment,
                 std::string_view name) {
    const ByteView given = bytes_at(tagged, tagged_size(tagged, name), name);
    const std::size_t shared = std::min(given.size(), known.size());
    if (shared % alignment != 0) {
        // It might end in the middle of a pointer.
        throw ArgumentError{name, fmt::format("has the size {}, which no version has", given.size())};
    }
    for (const std::uint8_t byte : given.subspan(shared)) {
        require_unset(byte, name);
    }
    std::memcpy(known.data(), given.data(), shared);
}

void store(Real3 value, std::span<float, 3> target) {
    target[0] = static_cast<float>(value.x);
    target[1] = static_cast<float>(value.y);
    target[2] = static_cast<float>(value.z);
}

void append(Real3 value, std::vector<float>& target) {
    target.resize(target.size() + 3);
    store(value, std::span{target}.last<3>());
}

kartstep_pose to_c(const Pose& pose) {
    kartstep_pose result{.heading = static_cast<float>(pose.heading)};
    store(pose.position, result.position);
    store(pose.velocity, result.velocity);
    std::ranges::transform(pose.rotation(), result.rotation,
                           [](double part) { return static_cast<float>(part); });
    return result;
}

std::int32_t to_c(PickupKind kind) {
    constexpr std::array<std::int32_t, pickup_names.size()> items{KARTSTEP_ITEM_BANANA, KARTSTEP_ITEM_BOOST,
                                                                  KARTSTEP_ITEM_OIL};
    return items[static_cast<std::size_t>(kind)];
}

}  // namespace kartstep::capi

const char* kartstep_last_error() {
    return kartstep::capi::last_error;
}
