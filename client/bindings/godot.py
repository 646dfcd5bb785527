"""The Godot addon's generated parts: the extension's functions, and the typed scripts that call them.

A struct crosses between the two as an Array of its shown fields, in order. The C++ names each field, so the
compiler lays the structs out. It rests on client/godot/extension/call.hpp."""

from . import godot_scripts
from .api import (
    Api,
    Buffer,
    Choice,
    Count,
    Flag,
    Function,
    Handle,
    List,
    Number,
    Struct,
    StructPointer,
    Text,
    Type,
    Vector,
)

TARGET = "x86_64-linux-gnu"
NOTICE = "// Made from kartstep.h by `./dev bindings`. Do not edit.\n"
ARRAY_TYPES = {
    "PackedFloat32Array": "PACKED_FLOAT32_ARRAY",
    "PackedInt32Array": "PACKED_INT32_ARRAY",
    "PackedInt64Array": "PACKED_INT64_ARRAY",
    "PackedStringArray": "PACKED_STRING_ARRAY",
    "PackedVector3Array": "PACKED_VECTOR3_ARRAY",
}


def c_type(kind: Type) -> str:
    match kind:
        case Number("f32"):
            return "float"
        case Number("f64"):
            return "double"
        case Number(name):
            return f"std::{'u' if name[0] == 'u' else ''}int{name[1:]}_t"
        case Count():
            return "std::uint32_t"
        case Text():
            return "const char*"
        case List(Number("u8")):
            return "const void*"
        case Handle(name):
            return f"kartstep_{name}*"
        case StructPointer(name):
            return f"kartstep_{name}"
    raise SystemExit(f"client/bindings/godot.py has no C type for {kind}")


def to_godot(kind: Type, value: str, owner: str = "") -> str:
    """`owner` goes before the name of a count."""
    match kind:
        case Flag():
            return f"Variant::of_bool({value} != 0)"
        case Number("f32" | "f64"):
            return f"Variant::of_float({value})"
        case Number() | Choice():
            return f"Variant::of_int({value})"
        case Text(None):
            return f"Variant::of_text({value})"
        case Text(count) | List(Number("u8"), count):
            return f"Variant::of_bytes({value}, {owner}{count})"
        case Buffer():
            return f"Variant::of_bytes({value}.data(), byte_count)"
        case Vector(length):
            return f"Variant::of_{'vector' if length == 3 else 'quaternion'}({value})"
        case StructPointer():
            return f"fields_of({value})"
        case List(item, count, each):
            array = ARRAY_TYPES[godot_scripts.array_type(kind)]
            size, made = f"{owner}{count}", to_godot(item, f"{value}[index]")
            if array == "PACKED_VECTOR3_ARRAY":
                made = to_godot(Vector(3), f"{value} + 3 * index")
            elif each > 1:
                size = f"std::size_t{{{each}}} * {size}"
            return (
                f"Variant::of_list(GDEXTENSION_VARIANT_TYPE_{array}, {value}, {size},\n"
                f"            [&](std::size_t index) {{ return {made}; }})"
            )
    raise SystemExit(f"client/bindings/godot.py cannot give Godot a {kind}")


def from_godot(api: Api, kind: Type, value: str, name: str, owner: str = "") -> str:
    given = f'{value}, "{name}"'
    match kind:
        case Flag():
            return f"Call::flag({given})"
        case Number():
            return f"Call::number<{c_type(kind)}>({given})"
        case Choice(enumeration):
            number = Number("u32" if api.enumerations[enumeration].is_bits else "i32")
            return from_godot(api, number, value, name)
        case Text():
            return f"call.text({given})"
        case Vector(3):
            return f"call.vector({given})"
        case Handle(handle):
            return f"call.{handle}({given})"
        case StructPointer(struct):
            return f"read_{struct}(call, {given})"
        case List(Number("u8"), count):
            return f"call.bytes({given}, {owner}{count})"
        case List(item, count):
            read = from_godot(api, item, "item", f"each of {name}")
            return (
                f"call.list({given}, {owner}{count},\n        [&](const Variant& item) {{ return {read}; }})"
            )
    raise SystemExit(f"client/bindings/godot.py cannot take a {kind} from Godot")


def struct_writer(struct: Struct) -> str:
    fields = "".join(f"        {to_godot(each.type, f'c.{each.name}', 'c.')},\n" for each in struct.shown)
    return (
        f"Variant fields_of(const kartstep_{struct.name}& c) {{\n"
        f"    return Variant::of_fields({{\n{fields}    }});\n}}\n"
    )


def struct_reader(api: Api, struct: Struct) -> str:
    fields = "".join(
        f"    c.{each.name} = {from_godot(api, each.type, f'fields[{index}]', each.name, 'c.')};\n"
        for index, each in enumerate(struct.shown)
    )
    return (
        f"const kartstep_{struct.name}* read_{struct.name}(Call& call, const Variant& value, const char* name) {{\n"
        "    if (value.type() == GDEXTENSION_VARIANT_TYPE_NIL) {\n        return nullptr;\n    }\n"
        f"    const std::vector<Variant> fields = Call::fields(value, name, {len(struct.shown)});\n"
        f"    auto& c = call.keep(kartstep_{struct.name}{{}});\n"
        f"    c.size = sizeof c;\n{fields}    return &c;\n}}\n"
    )


def function_entry(api: Api, function: Function) -> str:
    lines = [f"std::uint32_t {each.name} = 0;" for each in function.parameters if each.type == Count()]
    for index, each in enumerate(function.inputs):
        lines.append(f"const auto {each.name} = {from_godot(api, each.type, f'*given[{index}]', each.name)};")
    passed = {each.name: f"&{each.name}" if each.is_output else each.name for each in function.parameters}
    count, output = len(function.inputs), function.output
    if output and isinstance(output.type, Buffer):
        lines.append(f"capacity = KARTSTEP_{output.type.capacity.upper()};")
        lines.append(f"std::vector<std::uint8_t> {output.name}(capacity);")
        passed[output.name] = f"{output.name}.data()"
    elif output:
        lines.append(f"{c_type(output.type)} {output.name}{{}};")
        if isinstance(output.type, StructPointer):
            lines.append(f"{output.name}.size = sizeof {output.name};")

    call = f"kartstep_{function.name}({', '.join(passed.values())})"
    gives_status = function.returns == Choice("status")
    if function.name == "last_error":
        lines.append("return Variant::of_text(last_error.data());")
    elif output and isinstance(output.type, Handle):
        # The script makes the object, of its own class, and passes it last.
        lines += [
            f'Handle& handle = call.empty_handle(*given[{count}], "{output.name}");',
            f"const bool is_found = check({call});",
            f"handle.{output.type.name} = {output.name};",
            "return Variant::of_int(is_found ? KARTSTEP_OK : KARTSTEP_NONE);",
        ]
        count += 1
    elif output:
        gives_status = False
        lines.append(f"return check({call}) ? {to_godot(output.type, output.name)} : Variant{{}};")
    elif gives_status:
        lines.append(f"return Variant::of_int(check({call}) ? KARTSTEP_OK : KARTSTEP_NONE);")
    elif function.returns:
        lines.append(f"return {to_godot(function.returns, call)};")
    else:
        lines += [f"{call};", "return {};"]
    body = "".join(f"        {line}\n" for line in lines)
    return (
        f'    {{"{function.name}", {count}, {str(gives_status).lower()},\n'
        "     []([[maybe_unused]] Call& call, [[maybe_unused]] const Variant* const* given) -> Variant {\n"
        f"{body}    }}}},\n"
    )


def files(api: Api) -> dict[str, str]:
    entries = "".join(function_entry(api, each) for each in godot_scripts.bound_functions(api))
    parts = [
        NOTICE,
        *(
            struct_reader(api, each) if each.is_input else struct_writer(each)
            for each in api.structs.values()
        ),
        f"const Function functions[] = {{\n{entries}}};\n",
    ]
    return {"client/godot/extension/functions.inc": "\n".join(parts), **godot_scripts.files(api)}
