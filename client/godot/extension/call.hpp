#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "client/c/kartstep.h"
#include "client/godot/extension/variant.hpp"

namespace kartstep::godot {

/// What a KartstepHandle holds: nothing, a track or a session. It is filled once and freed with the object,
/// and a call keeps the object alive, so no script can reach a freed pointer.
struct Handle {
    ~Handle() {
        kartstep_track_free(track);
        kartstep_session_free(session);
    }

    std::atomic<kartstep_track*> track = nullptr;
    std::atomic<kartstep_session*> session = nullptr;
    std::atomic<bool> is_busy = false;  ///< A call has it to itself.
};

struct Failure : std::runtime_error {
    Failure(kartstep_status code, const std::string& message) : std::runtime_error{message}, status{code} {}

    kartstep_status status;
};

/// False for KARTSTEP_NONE. Throws the library's error.
bool check(kartstep_status status);

/// Turns the arguments of one call into the library's, and owns what they point to. A script may pass
/// anything, so each method throws a `Failure` that names the argument if it is of another type.
class Call {
public:
    template <class Number>
    [[nodiscard]] static Number number(const Variant& value, const char* name) {
        if constexpr (std::is_floating_point_v<Number>) {
            require(value.type() == GDEXTENSION_VARIANT_TYPE_FLOAT ||
                        value.type() == GDEXTENSION_VARIANT_TYPE_INT,
                    name, "must be a number");
            return static_cast<Number>(value.to_float());
        } else {
            require(value.type() == GDEXTENSION_VARIANT_TYPE_INT, name, "must be an int");
            const std::int64_t wide = value.to_int();
            require(sizeof(Number) == sizeof wide || std::in_range<Number>(wide), name,
                    wide < 0 && std::is_unsigned_v<Number> ? "must not be negative" : "is out of range");
            return static_cast<Number>(wide);
        }
    }
    [[nodiscard]] static std::uint32_t flag(const Variant& value, const char* name);
    [[nodiscard]] const char* text(const Variant& value, const char* name);
    [[nodiscard]] const float* vector(const Variant& value, const char* name);

    /// Null if there are none.
    [[nodiscard]] const std::uint8_t* bytes(const Variant& value, const char* name, std::uint32_t& count);
    [[nodiscard]] auto list(const Variant& value, const char* name, std::uint32_t& count, auto convert) {
        auto& list = keep(std::vector<decltype(convert(value))>{});
        for (const Variant& item : items(value, name)) {
            list.push_back(convert(item));
        }
        count = count_of(list.size(), name);
        return list.data();
    }
    /// A struct comes as an Array of its fields, so that no script runs in the middle of a call.
    [[nodiscard]] static std::vector<Variant> fields(const Variant& value, const char* name,
                                                     std::size_t count);

    /// These two pass null on, for the library to allow or refuse.
    [[nodiscard]] kartstep_track* track(const Variant& value, const char* name);
    [[nodiscard]] kartstep_session* session(const Variant& value, const char* name);
    /// One for the call to fill.
    [[nodiscard]] Handle& empty_handle(const Variant& value, const char* name);

    template <class Value>
    [[nodiscard]] Value& keep(Value value) {
        return *static_cast<Value*>(kept_.emplace_back(std::make_shared<Value>(std::move(value))).get());
    }

private:
    static void require(bool holds, const char* name, const char* fault);
    [[nodiscard]] static std::uint32_t count_of(std::size_t count, const char* name);
    [[nodiscard]] static std::vector<Variant> items(const Variant& value, const char* name);
    [[nodiscard]] static Handle& handle(const Variant& value, const char* name);
    [[nodiscard]] Handle& claim(const Variant& value, const char* name);

    std::vector<std::shared_ptr<void>> kept_;
};

/// A static method of KartstepNative.
struct Function {
    const char* name;
    std::size_t argument_count;
    bool gives_status;  ///< Otherwise it gives a value, or null for none or an error.
    Variant (*body)(Call& call, const Variant* const* arguments);
};

}  // namespace kartstep::godot
