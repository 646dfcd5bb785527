#include "client/godot/extension/call.hpp"

namespace kartstep::godot {

bool check(kartstep_status status) {
    if (status < 0) {
        throw Failure{status, kartstep_last_error()};
    }
    return status == KARTSTEP_OK;
}

void Call::require(bool holds, const char* name, const char* fault) {
    if (!holds) {
        throw Failure{KARTSTEP_ERROR_ARGUMENT, std::string{name} + " " + fault};
    }
}

std::uint32_t Call::count_of(std::size_t count, const char* name) {
    require(std::in_range<std::uint32_t>(count), name, "is too long");
    return static_cast<std::uint32_t>(count);
}

std::uint32_t Call::flag(const Variant& value, const char* name) {
    require(value.type() == GDEXTENSION_VARIANT_TYPE_BOOL, name, "must be a bool");
    return value.to_int() != 0 ? 1 : 0;
}

const char* Call::text(const Variant& value, const char* name) {
    require(value.type() == GDEXTENSION_VARIANT_TYPE_STRING, name, "must be a String");
    return keep(value.to_text()).c_str();
}

const float* Call::vector(const Variant& value, const char* name) {
    require(value.type() == GDEXTENSION_VARIANT_TYPE_VECTOR3, name, "must be a Vector3");
    return keep(value.to_vector()).data();
}

const std::uint8_t* Call::bytes(const Variant& value, const char* name, std::uint32_t& count) {
    require(value.type() == GDEXTENSION_VARIANT_TYPE_PACKED_BYTE_ARRAY, name, "must be a PackedByteArray");
    const std::vector<std::uint8_t>& copy = keep(value.to_bytes());
    count = count_of(copy.size(), name);
    return copy.empty() ? nullptr : copy.data();
}

std::vector<Variant> Call::items(const Variant& value, const char* name) {
    require(value.type() == GDEXTENSION_VARIANT_TYPE_ARRAY ||
                value.type() == GDEXTENSION_VARIANT_TYPE_PACKED_STRING_ARRAY,
            name, "must be an Array");
    return value.to_items();
}

std::vector<Variant> Call::fields(const Variant& value, const char* name, std::size_t count) {
    std::vector<Variant> given = items(value, name);
    require(given.size() == count, name, "has the wrong number of fields");
    return given;
}

Handle& Call::handle(const Variant& value, const char* name) {
    // By its id, because a variant may point to an object that was freed.
    void* const object = engine.object_get_instance_from_id(engine.variant_get_object_instance_id(&value));
    void* const own =
        object != nullptr ? engine.object_get_instance_binding(object, engine.library, nullptr) : nullptr;
    require(own != nullptr, name, "must be a KartstepHandle");
    return *static_cast<Handle*>(own);
}

Handle& Call::claim(const Variant& value, const char* name) {
    Handle& own = handle(value, name);
    if (own.is_busy.exchange(true)) {
        throw Failure{KARTSTEP_ERROR_STATE, std::string{name} + " is in use on another thread"};
    }
    std::shared_ptr<void> release{&own, [owner = value](Handle* claimed) { claimed->is_busy = false; }};
    kept_.push_back(std::move(release));
    return own;
}

kartstep_track* Call::track(const Variant& value, const char* name) {
    if (value.type() == GDEXTENSION_VARIANT_TYPE_NIL) {
        return nullptr;
    }
    kartstep_track* const open = handle(keep(value), name).track;
    require(open != nullptr, name, "is not an open track");
    return open;
}

kartstep_session* Call::session(const Variant& value, const char* name) {
    if (value.type() == GDEXTENSION_VARIANT_TYPE_NIL) {
        return nullptr;
    }
    kartstep_session* const open = claim(value, name).session;
    require(open != nullptr, name, "is not an open session");
    return open;
}

Handle& Call::empty_handle(const Variant& value, const char* name) {
    Handle& own = claim(value, name);
    require(own.track == nullptr && own.session == nullptr, name, "is open already");
    return own;
}

}  // namespace kartstep::godot
