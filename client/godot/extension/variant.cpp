#include "client/godot/extension/variant.hpp"

#include <new>

namespace kartstep::godot {

Variant Variant::of(GDExtensionVariantType type, const void* value) {
    Variant made;
    engine.get_variant_from_type_constructor(type)(&made, const_cast<void*>(value));
    return made;
}

Variant Variant::of_bool(bool value) {
    const GDExtensionBool flag = value ? 1 : 0;
    return of(GDEXTENSION_VARIANT_TYPE_BOOL, &flag);
}

Variant Variant::of_float(double value) {
    return of(GDEXTENSION_VARIANT_TYPE_FLOAT, &value);
}

Variant Variant::of_text(const char* text) {
    const String string{text != nullptr ? text : ""};
    return of(GDEXTENSION_VARIANT_TYPE_STRING, &string);
}

Variant Variant::of_vector(const float* parts) {
    return of(GDEXTENSION_VARIANT_TYPE_VECTOR3, parts);
}

Variant Variant::of_quaternion(const float* parts) {
    return of(GDEXTENSION_VARIANT_TYPE_QUATERNION, parts);
}

Variant Variant::of_bytes(const void* bytes, std::size_t count) {
    return of_list(GDEXTENSION_VARIANT_TYPE_PACKED_BYTE_ARRAY, bytes, count,
                   [&](std::size_t index) { return of_int(static_cast<const std::uint8_t*>(bytes)[index]); });
}

Variant Variant::of_fields(std::initializer_list<Variant> fields) {
    return of_list(GDEXTENSION_VARIANT_TYPE_ARRAY, fields.begin(), fields.size(),
                   [&](std::size_t index) -> const Variant& { return fields.begin()[index]; });
}

Variant Variant::array(GDExtensionVariantType type, std::size_t count) {
    Variant made;
    GDExtensionCallError error{};
    engine.variant_construct(type, &made, nullptr, 0, &error);
    const Variant size = of_int(count);
    if (made.call("resize", {&size}).to_int() != 0) {
        throw std::bad_alloc{};
    }
    return made;
}

void Variant::set_item(std::size_t index, const Variant& item) {
    GDExtensionBool is_valid = 0;
    GDExtensionBool is_outside = 0;
    engine.variant_set_indexed(this, static_cast<GDExtensionInt>(index), &item, &is_valid, &is_outside);
}

void Variant::copy_to(GDExtensionVariantType type, void* value) const {
    engine.get_variant_to_type_constructor(type)(value, const_cast<Variant*>(this));
}

std::int64_t Variant::to_int() const {
    std::int64_t value = 0;
    copy_to(GDEXTENSION_VARIANT_TYPE_INT, &value);
    return value;
}

double Variant::to_float() const {
    double value = 0;
    copy_to(GDEXTENSION_VARIANT_TYPE_FLOAT, &value);
    return value;
}

std::string Variant::to_text() const {
    Builtin<GDEXTENSION_VARIANT_TYPE_STRING> string;
    copy_to(GDEXTENSION_VARIANT_TYPE_STRING, &string);
    const GDExtensionInt size = engine.string_to_utf8_chars(&string, nullptr, 0);
    std::string text(static_cast<std::size_t>(size), '\0');
    engine.string_to_utf8_chars(&string, text.data(), size);
    return text;
}

std::array<float, 3> Variant::to_vector() const {
    std::array<float, 3> parts{};
    copy_to(GDEXTENSION_VARIANT_TYPE_VECTOR3, parts.data());
    return parts;
}

std::vector<std::uint8_t> Variant::to_bytes() const {
    const std::int64_t size = call("size").to_int();
    if (size == 0) {
        return {};
    }
    Builtin<GDEXTENSION_VARIANT_TYPE_PACKED_BYTE_ARRAY> bytes;
    copy_to(GDEXTENSION_VARIANT_TYPE_PACKED_BYTE_ARRAY, &bytes);
    const std::uint8_t* const first = engine.packed_byte_array_operator_index_const(&bytes, 0);
    return {first, first + size};
}

std::vector<Variant> Variant::to_items() const {
    std::vector<Variant> items(static_cast<std::size_t>(call("size").to_int()));
    GDExtensionInt index = 0;
    for (Variant& item : items) {
        GDExtensionBool is_valid = 0;
        GDExtensionBool is_outside = 0;
        engine.variant_get_indexed(this, index++, &item, &is_valid, &is_outside);
    }
    return items;
}

Variant Variant::call(const char* method, std::initializer_list<GDExtensionConstVariantPtr> arguments) const {
    const Name name{method};
    Variant result;
    GDExtensionCallError error{};
    engine.variant_call(const_cast<Variant*>(this), &name, arguments.begin(),
                        static_cast<GDExtensionInt>(arguments.size()), &result, &error);
    return result;
}

}  // namespace kartstep::godot
