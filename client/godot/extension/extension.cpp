// Registers two classes. KartstepNative has a static method for each function of kartstep.h, and
// KartstepHandle owns a track or a session. The addon's generated scripts give both their types.

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <exception>
#include <new>
#include <string>
#include <vector>

#include "client/c/kartstep.h"
#include "client/godot/extension/call.hpp"
#include "client/godot/extension/interface.hpp"
#include "client/godot/extension/variant.hpp"

namespace kartstep::godot {
namespace {

constexpr const char* native_class = "KartstepNative";
constexpr const char* handle_class = "KartstepHandle";

// It stands in for the library's, which lacks the errors of `Call`. A destructor would keep the extension
// from being unloaded, so this is no string.
thread_local std::array<char, 4096> last_error{};

#include "client/godot/extension/functions.inc"

Variant report(const Function& function, kartstep_status status, const char* message) {
    std::snprintf(last_error.data(), last_error.size(), "%s", message);
    engine.print_error(message, function.name, "kartstep", 0, 0);
    return function.gives_status ? Variant::of_int(status) : Variant{};
}

void call_function(void* entry, GDExtensionClassInstancePtr /*instance*/,
                   const GDExtensionConstVariantPtr* arguments, GDExtensionInt count,
                   GDExtensionVariantPtr returned, GDExtensionCallError* error) {
    const auto& function = *static_cast<const Function*>(entry);
    auto& result = *static_cast<Variant*>(returned);
    error->error = GDEXTENSION_CALL_OK;
    try {
        if (static_cast<std::size_t>(count) != function.argument_count) {
            throw Failure{KARTSTEP_ERROR_ARGUMENT,
                          "the number of arguments must be " + std::to_string(function.argument_count)};
        }
        Call call;
        result = function.body(call, reinterpret_cast<const Variant* const*>(arguments));
    } catch (const Failure& failure) {
        result = report(function, failure.status, failure.what());
    } catch (const std::exception&) {
        result = report(function, KARTSTEP_ERROR_MEMORY, "out of memory");
    }
}

void register_function(const Function& function) {
    constexpr std::uint32_t any_type = 1U << 17U;  // PROPERTY_USAGE_NIL_IS_VARIANT.
    const Name owner{native_class};
    Name name{function.name};
    Name no_name{""};
    String no_hint{""};
    GDExtensionPropertyInfo result{GDEXTENSION_VARIANT_TYPE_NIL, &no_name, &no_name, 0, &no_hint, any_type};
    GDExtensionClassMethodInfo method{};
    method.name = &name;
    method.method_userdata = const_cast<Function*>(&function);
    method.call_func = call_function;
    // Godot passes variants to such a method, and never raw values.
    method.method_flags = GDEXTENSION_METHOD_FLAG_STATIC | GDEXTENSION_METHOD_FLAG_VARARG;
    method.has_return_value = 1;
    method.return_value_info = &result;
    engine.classdb_register_extension_class_method(engine.library, &owner, &method);
}

GDExtensionObjectPtr create_handle(void* /*class_data*/, GDExtensionBool /*notify*/) {
    static constexpr GDExtensionInstanceBindingCallbacks no_callbacks{};
    const Name base{"RefCounted"};
    const Name name{handle_class};
    auto* const handle = new Handle;
    GDExtensionObjectPtr object = engine.classdb_construct_object2(&base);
    engine.object_set_instance(object, &name, handle);
    engine.object_set_instance_binding(object, engine.library, handle, &no_callbacks);
    return object;
}

/// Without `create`, it is abstract.
void register_class(const char* class_name, GDExtensionClassCreateInstance2 create) {
    const Name name{class_name};
    const Name base{"RefCounted"};
    GDExtensionClassCreationInfo5 info{};
    info.is_exposed = 1;
    info.is_abstract = create == nullptr ? 1 : 0;
    info.create_instance_func = create;
    info.free_instance_func = [](void*, void* handle) { delete static_cast<Handle*>(handle); };
    engine.classdb_register_extension_class5(engine.library, &name, &base, &info);
}

void initialize(void* /*data*/, GDExtensionInitializationLevel level) {
    if (level == GDEXTENSION_INITIALIZATION_SCENE) {
        register_class(handle_class, create_handle);
        register_class(native_class, nullptr);
        for (const Function& function : functions) {
            register_function(function);
        }
    }
}

void deinitialize(void* /*data*/, GDExtensionInitializationLevel level) {
    if (level == GDEXTENSION_INITIALIZATION_SCENE) {
        for (const char* class_name : {native_class, handle_class}) {
            const Name name{class_name};
            engine.classdb_unregister_extension_class(engine.library, &name);
        }
    }
}

}  // namespace

#ifdef _WIN32
#define KARTSTEP_ENTRY __declspec(dllexport)
#else
#define KARTSTEP_ENTRY __attribute__((visibility("default")))
#endif

extern "C" KARTSTEP_ENTRY GDExtensionBool kartstep_godot_init(GDExtensionInterfaceGetProcAddress find,
                                                              GDExtensionClassLibraryPtr library,
                                                              GDExtensionInitialization* initialization) {
    engine = Interface{find, library};
    *initialization = {GDEXTENSION_INITIALIZATION_SCENE, nullptr, initialize, deinitialize};
    return engine.is_complete ? 1 : 0;
}

}  // namespace kartstep::godot
