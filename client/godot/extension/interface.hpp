#pragma once

#include <gdextension_interface.h>

namespace kartstep::godot {

/// The part of Godot's C interface that the extension uses. It is filled in once, as the extension loads.
struct Interface {
    GDExtensionInterfaceGetProcAddress find = nullptr;
    GDExtensionClassLibraryPtr library = nullptr;
    bool is_complete = true;

    template <class Function>
    [[nodiscard]] Function get(const char* name) noexcept {
        const GDExtensionInterfaceFunctionPtr found = find != nullptr ? find(name) : nullptr;
        is_complete = is_complete && found != nullptr;
        return reinterpret_cast<Function>(found);
    }

#define KARTSTEP_USE(Type, name) GDExtensionInterface##Type name = get<GDExtensionInterface##Type>(#name)
    KARTSTEP_USE(ClassdbConstructObject2, classdb_construct_object2);
    KARTSTEP_USE(ClassdbRegisterExtensionClass5, classdb_register_extension_class5);
    KARTSTEP_USE(ClassdbRegisterExtensionClassMethod, classdb_register_extension_class_method);
    KARTSTEP_USE(ClassdbUnregisterExtensionClass, classdb_unregister_extension_class);
    KARTSTEP_USE(GetVariantFromTypeConstructor, get_variant_from_type_constructor);
    KARTSTEP_USE(GetVariantToTypeConstructor, get_variant_to_type_constructor);
    KARTSTEP_USE(ObjectGetInstanceBinding, object_get_instance_binding);
    KARTSTEP_USE(ObjectGetInstanceFromId, object_get_instance_from_id);
    KARTSTEP_USE(ObjectSetInstance, object_set_instance);
    KARTSTEP_USE(ObjectSetInstanceBinding, object_set_instance_binding);
    KARTSTEP_USE(PackedByteArrayOperatorIndexConst, packed_byte_array_operator_index_const);
    KARTSTEP_USE(PrintError, print_error);
    KARTSTEP_USE(StringNameNewWithUtf8Chars, string_name_new_with_utf8_chars);
    KARTSTEP_USE(StringNewWithUtf8Chars, string_new_with_utf8_chars);
    KARTSTEP_USE(StringToUtf8Chars, string_to_utf8_chars);
    KARTSTEP_USE(VariantCall, variant_call);
    KARTSTEP_USE(VariantConstruct, variant_construct);
    KARTSTEP_USE(VariantDestroy, variant_destroy);
    KARTSTEP_USE(VariantGetIndexed, variant_get_indexed);
    KARTSTEP_USE(VariantGetObjectInstanceId, variant_get_object_instance_id);
    KARTSTEP_USE(VariantGetPtrDestructor, variant_get_ptr_destructor);
    KARTSTEP_USE(VariantGetType, variant_get_type);
    KARTSTEP_USE(VariantNewCopy, variant_new_copy);
    KARTSTEP_USE(VariantSetIndexed, variant_set_indexed);
#undef KARTSTEP_USE
};

inline Interface engine;

}  // namespace kartstep::godot
