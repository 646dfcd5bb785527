#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <utility>
#include <vector>

#include "client/godot/extension/interface.hpp"

// Godot's values. Their sizes are those of its single-precision builds, the only ones that
// kartstep.gdextension lets load the extension.

namespace kartstep::godot {

/// Room for a String, a StringName or a packed array, which one of Godot's constructors must fill.
template <GDExtensionVariantType Type>
struct Builtin {
    Builtin() = default;
    Builtin(const Builtin&) = delete;
    Builtin& operator=(const Builtin&) = delete;
    ~Builtin() { engine.variant_get_ptr_destructor(Type)(this); }

    std::array<std::uint64_t, 2> words{};
};

struct String : Builtin<GDEXTENSION_VARIANT_TYPE_STRING> {
    explicit String(const char* text) { engine.string_new_with_utf8_chars(this, text); }
};

struct Name : Builtin<GDEXTENSION_VARIANT_TYPE_STRING_NAME> {
    explicit Name(const char* text) { engine.string_name_new_with_utf8_chars(this, text); }
};

class Variant {
public:
    /// null.
    Variant() = default;
    Variant(const Variant& other) { engine.variant_new_copy(this, &other); }
    Variant(Variant&& other) noexcept : words_{std::exchange(other.words_, {})} {}
    Variant& operator=(Variant other) noexcept {
        words_.swap(other.words_);
        return *this;
    }
    ~Variant() { engine.variant_destroy(this); }

    [[nodiscard]] static Variant of_bool(bool value);
    /// Godot has no unsigned integer, so one of 64 bits keeps its bits.
    [[nodiscard]] static Variant of_int(auto value) {
        const auto wide = static_cast<std::int64_t>(value);
        return of(GDEXTENSION_VARIANT_TYPE_INT, &wide);
    }
    [[nodiscard]] static Variant of_float(double value);
    [[nodiscard]] static Variant of_text(const char* text);
    [[nodiscard]] static Variant of_vector(const float* parts);
    [[nodiscard]] static Variant of_quaternion(const float* parts);
    [[nodiscard]] static Variant of_bytes(const void* bytes, std::size_t count);
    [[nodiscard]] static Variant of_fields(std::initializer_list<Variant> fields);
    /// An array of any type, of what `convert` makes of each index. It is empty if `first` is null.
    [[nodiscard]] static Variant of_list(GDExtensionVariantType type, const void* first, std::size_t count,
                                         auto convert) {
        count = first != nullptr ? count : 0;
        Variant list = array(type, count);
        for (std::size_t index = 0; index < count; ++index) {
            list.set_item(index, convert(index));
        }
        return list;
    }

    [[nodiscard]] GDExtensionVariantType type() const { return engine.variant_get_type(this); }

    // These are only for a value of a type that has them.
    [[nodiscard]] std::int64_t to_int() const;
    [[nodiscard]] double to_float() const;
    [[nodiscard]] std::string to_text() const;
    [[nodiscard]] std::array<float, 3> to_vector() const;
    [[nodiscard]] std::vector<std::uint8_t> to_bytes() const;
    [[nodiscard]] std::vector<Variant> to_items() const;

private:
    [[nodiscard]] static Variant of(GDExtensionVariantType type, const void* value);
    [[nodiscard]] static Variant array(GDExtensionVariantType type, std::size_t count);
    [[nodiscard]] Variant call(const char* method,
                               std::initializer_list<GDExtensionConstVariantPtr> arguments = {}) const;
    void copy_to(GDExtensionVariantType type, void* value) const;
    void set_item(std::size_t index, const Variant& item);

    std::array<std::uint64_t, 3> words_{};
};
static_assert(sizeof(Variant) == 24 && sizeof(void*) == 8);

}  // namespace kartstep::godot
