"""The C# library's types, and its calls into the native one. They rest on client/dotnet/src/Interop."""

import re
from html import escape

from .api import (
    Api,
    Buffer,
    Choice,
    Count,
    Enumeration,
    Field,
    Flag,
    Function,
    Handle,
    List,
    Number,
    Parameter,
    Struct,
    StructPointer,
    Text,
    Type,
    Vector,
    camel_case,
    pascal_case,
)

TARGET = "x86_64-linux-gnu"  # Any would do: the runtime lays the structs out.
NUMBERS = {
    "u8": "byte",
    "u16": "ushort",
    "u32": "uint",
    "i32": "int",
    "u64": "ulong",
    "i64": "long",
    "f32": "float",
    "f64": "double",
}
VECTORS = {3: "Vector3", 4: "Quaternion"}
# These would clash with types of .NET's or Unity's, or say too little beside them.
TYPE_NAMES = {
    "button": "Buttons",
    "end": "RaceEnd",
    "event": "RaceEvent",
    "hit": "RayHit",
    "kind": "ObjectKind",
    "look": "ObjectLook",
    "material": "TrackMaterial",
    "mesh": "TrackMesh",
    "model": "HandlingModel",
    "network": "NetworkStatistics",
    "object": "RaceObject",
    "path": "TrackPath",
    "pose": "KartPose",
    "role": "ObjectRole",
    "state": "RaceState",
    "use": "ItemUse",
}
# Identities use all 32 bits. Counts and indices are `int`, as elsewhere in C#.
UNSIGNED_NAMES = {"id", "member"}
BOOLEAN_LISTS = {"pickups_present", "walls"}
# The structs whose lists are viewed in place, with the session's `Lifetime` for them. Others are copied.
LIFETIMES = {"state": "Frame", "kart": "Frame", "connection": "Frame", "member": "Frame", "event": "Event"}
# Options' flags that are on by default, each with the one that rules it out.
FLAGS_ON_UNLESS = {"thread": "own_transport"}
# What the header says for C's sake alone.
REWORDINGS = {
    r"\b1 or 0(, as [^.]*)?\.|[^.]*\blasts (until|for ever)[^.]*\.|Every pointer may be NULL\.": "",
    r"Never NULL, and followed by a zero byte\.|, then a zero|; NULL in a room without teams": "",
    r"(?:^|(?<=[:,] ))1 (if|while|for)\b": r"true \1",
    r"^true": "True",
    r"\. 0 for a cancellation": ". False for a cancellation",
    r"Never 1": "Never true",
    r", as an int32_t|^May be NULL\.| Not with KARTSTEP_ONLINE_OWN_TRANSPORT\.": "",
    r", else 0(?=\.)(?<!left, else 0)": "",
    r"\bNULL\b": "null",
    r"Every pointer": "Everything",
    r"Three for each (?!triangle)": "One for each ",
}


def type_name(name: str) -> str:
    return TYPE_NAMES.get(name, pascal_case(name))


def variable(name: str) -> str:
    return f"@{name}" if name in ("event", "object") else camel_case(name)


def block(head: str, lines: list[str]) -> list[str]:
    return [head, "{", *(f"    {line}" if line else "" for line in lines), "}"]


def spaced(groups: list[list[str]]) -> list[str]:
    return [line for group in groups for line in ("", *group)][1:]


def raw_type(kind: Type) -> str:
    """As C has it."""
    match kind:
        case Number(number):
            return NUMBERS[number]
        case Choice("button" | "online_flag" | "offline_flag") | Flag() | Count():
            return "uint"
        case Choice():
            return "int"
        case Text() | Buffer():
            return "byte*"
        case Vector():
            return "float*"
        case StructPointer(struct):
            return f"kartstep_{struct}*"
        case List(item):
            return f"{raw_type(item)}*"
    return "IntPtr"


def public_type(kind: Type, name: str) -> str:
    """For a list, that of its items."""
    match kind:
        case Flag():
            return "bool"
        case Text(size_name):
            return "byte[]" if size_name else "string"
        case Vector(length):
            return VECTORS[length]
        case Handle(other) | StructPointer(other) | Choice(other):
            return type_name(other)
        case Number("u32") if name not in UNSIGNED_NAMES:
            return "int"
        case List(Number("f32"), _, 3):
            return "Vector3"
        case List(item):
            return "bool" if name in BOOLEAN_LISTS else public_type(item, name)
    return raw_type(kind)


def from_raw(kind: Type, name: str, value: str) -> str:
    match kind:
        case Flag():
            return f"{value} != 0"
        case Text():
            return f"Strings.Read({value})"
        case Vector(length):
            return f"new {VECTORS[length]}({', '.join(f'{value}[{i}]' for i in range(length))})"
        case Handle(handle):
            return f"new {type_name(handle)}Handle({value})"
    shown = public_type(kind, name)
    return value if shown == raw_type(kind) else f"({shown}){value}"


def to_raw(kind: Type, name: str, value: str) -> str:
    """What needs memory takes it from `arena`."""
    match kind:
        case Flag():
            return f"{value} ? 1u : 0u"
        case Text():
            return f"arena.Text({value}, nameof({value}))"
        case Handle():
            return f"arena.Hold({value}?.Handle)"
        case StructPointer():
            return f"{value} is null ? null : {value}.ToRaw(arena)"
        case List(Text()):
            return f"arena.Texts({value}, nameof({value}))"
        case List(StructPointer()):
            pointers = f"arena.List({value}, nameof({value}), item => (IntPtr)item.ToRaw(arena))"
            return f"({raw_type(kind)}){pointers}"
        case List(Choice()):
            return f"arena.List({value}, nameof({value}), item => (int)item)"
        case List():
            return f"arena.Bytes({value})"
    return value if public_type(kind, name) == raw_type(kind) else f"({raw_type(kind)}){value}"


def raw_struct(struct: Struct) -> list[str]:
    fields = [
        f"public fixed float {each.name}[{each.type.length}];"
        if isinstance(each.type, Vector)
        else f"public {raw_type(each.type)} {each.name};"
        for each in struct.fields
    ]
    head = f"internal unsafe struct kartstep_{struct.name}"
    return ["[StructLayout(LayoutKind.Sequential)]", *block(head, fields)]


def declaration(function: Function) -> list[str]:
    def parameter(each: Parameter) -> str:
        if isinstance(each.type, Handle) and not each.is_output and not function.name.endswith("_free"):
            return f"{type_name(each.type.name)}Handle {each.name}"
        is_indirect = each.is_output and not isinstance(each.type, StructPointer | Buffer)
        return f"{raw_type(each.type)}{'*' * is_indirect} {variable(each.name)}"

    returns = raw_type(function.returns) if function.returns else "void"
    parameters = ", ".join(map(parameter, function.parameters))
    return [
        '[DllImport("kartstep", CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]',
        f"public static extern {returns} kartstep_{function.name}({parameters});",
    ]


def call_inputs(function: Function) -> tuple[list[str], list[str], dict[str, str]]:
    """A call's C# parameters, the lines that prepare them, and the argument for each of C's."""
    parameters, lines, arguments = [], [], {}
    for each in function.inputs:
        name, shown = variable(each.name), public_type(each.type, each.name)
        arguments[each.name] = to_raw(each.type, each.name, name)
        match each.type:
            case Handle():
                shown, arguments[each.name] = f"{shown}Handle", name
            case Vector(length):
                parts = ", ".join(f"{name}.{axis}" for axis in "XYZW"[:length])
                lines.append(f"float* {name}Parts = stackalloc float[] {{ {parts} }};")
                arguments[each.name] = f"{name}Parts"
            case List(Text(), count_name):
                shown, arguments[count_name] = "IReadOnlyList<string>?", f"(uint)({name}?.Count ?? 0)"
            case List(_, count_name):
                shown, arguments[count_name] = f"ReadOnlySpan<{shown}>", f"(uint){name}.Length"
                arguments[each.name] = f"{name}Start"
        parameters.append(f"{shown} {name}")
    if any("arena" in each for each in arguments.values()):
        lines.append("using var arena = new Arena();")
    return parameters, lines, arguments


def call_output(output: Parameter) -> tuple[str, list[str], str]:
    """The type that a call gives, the lines that make room for it, and its value."""
    shown = public_type(output.type, output.name)
    match output.type:
        case StructPointer(struct):
            room = f"var raw = new kartstep_{struct} {{ size = (uint)sizeof(kartstep_{struct}) }};"
            lifetime = f", session.{LIFETIMES[struct]}" if struct in LIFETIMES else ""
            return shown, [room], f"new {shown}(&raw{lifetime})"
        case Buffer():
            return "int", ["uint byteCount;"], "(int)byteCount"
        case List():
            return "byte[]", ["byte* raw;", "uint byteCount;"], "Arrays.Copy<byte>(raw, byteCount)"
        case Handle():
            shown += "Handle"
    return shown, [f"{raw_type(output.type)} raw;"], from_raw(output.type, output.name, "raw")


def call(function: Function) -> list[str]:
    parameters, lines, arguments = call_inputs(function)
    returns, result = "void", ""
    if output := function.output:
        returns, room, result = call_output(output)
        lines += room
        arguments |= {output.name: "&raw"} | {"byte_count": arguments.get("byte_count", "&byteCount")}
        if isinstance(output.type, Buffer):
            parameters.append(f"Span<byte> {output.name}")
            arguments |= {output.name: f"{output.name}Start", "capacity": f"(uint){output.name}.Length"}
    native = f"Native.kartstep_{function.name}({', '.join(arguments[p.name] for p in function.parameters)})"
    if function.returns and function.returns != Choice("status"):
        returns = public_type(function.returns, "")
        body = [f"return {from_raw(function.returns, '', native)};"]
    elif function.may_find_nothing:
        returns += "?"
        body = [f"{returns} result = Check({native}) ? {result} : null;"]
    else:
        body = [f"Check({native});", *([f"{returns} result = {result};"] if output else [])]
    if output:
        # Else a finalizer could free what is being read.
        body += [f"GC.KeepAlive({p.name});" for p in function.inputs if isinstance(p.type, Handle)]
        body.append("return result;")
    for name in (each.removesuffix("Start") for each in arguments.values() if each.endswith("Start")):
        # Mono 6.8 cannot pin a span itself.
        body = block(f"fixed (byte* {name}Start = &MemoryMarshal.GetReference({name}))", body)
    return block(
        f"public static {returns} {pascal_case(function.name)}({', '.join(parameters)})", lines + body
    )


class Writer:
    """Writes the public types, whose comments name each other."""

    def __init__(self, api: Api) -> None:
        self.api = api

    def name_in_comment(self, c_name: str) -> str:
        """The C# for a name of the header's."""
        name, _, field = c_name.lower().removeprefix("kartstep_").partition(".")
        if name in self.api.structs and c_name.startswith("kartstep_"):
            return type_name(name) + (f".{pascal_case(field)}" if field else "")
        return pascal_case(
            re.sub(r"^(session_(get_)?|get_|(online|offline|event|button|model|item)_(?=.))", "", name)
        )

    def comment(self, doc: str) -> list[str]:
        for pattern, replacement in REWORDINGS.items():
            doc = re.sub(pattern, replacement, doc).strip()
        doc = re.sub(
            r"`(kartstep_[\w.]+)`|\b(KARTSTEP_(?!OWN_CONTENT_ONLY)\w+)",  # That one is CMake's.
            lambda found: f"`{self.name_in_comment(found[1] or found[2])}`",
            doc,
        )
        names = {each.name for struct in self.api.structs.values() for each in struct.fields}
        doc = re.sub(
            r"`(\w+)`",
            lambda found: (
                f"`{pascal_case(found[1])}`" if found[1] in names or found[1].isupper() else found[0]
            ),
            doc,
        )
        doc = re.sub(r"`([^`]*)`", r"<c>\1</c>", escape(doc, quote=False))
        return [f"/// <summary>{doc}</summary>"] if doc else []

    def constants(self) -> list[str]:
        lines = []
        for each in self.api.constants:
            kind, suffix = ("float", "f") if isinstance(each.value, float) else ("int", "")
            lines += self.comment(each.doc)
            lines.append(f"public const {kind} {pascal_case(each.name)} = {each.value}{suffix};")
        return block("public static partial class Library", lines)

    def enumeration(self, enumeration: Enumeration) -> list[str]:
        lines = ["None = 0,"] if enumeration.is_bits else []
        for each in enumeration.constants:
            lines += [*self.comment(each.doc), f"{pascal_case(each.name)} = {each.value},"]
        head = [*self.comment(enumeration.doc), *(["[Flags]"] if enumeration.is_bits else [])]
        return head + block(f"public enum {type_name(enumeration.name)}", lines)

    def read(self, struct: Struct, field: Field) -> tuple[str, str]:
        """The type of its property, and its value."""
        shown, value = public_type(field.type, field.name), f"raw->{field.name}"
        match field.type:
            case Text(str(size_name)):
                return shown, f"Arrays.Copy<byte>({value}, raw->{size_name})"
            case List(Text(), count_name):
                return "string[]", f"Strings.Read({value}, raw->{count_name})"
            case List(_, count_name, each):
                count = f"raw->{count_name}" + (f" * {each}" if each > 1 and shown != "Vector3" else "")
                if struct.name in LIFETIMES:
                    return f"View<{shown}>", f"new View<{shown}>({value}, {count}, lifetime)"
                return f"{shown}[]", f"Arrays.Copy<{shown}>({value}, {count})"
        return shown, from_raw(field.type, field.name, value)

    def value(self, struct: Struct) -> list[str]:
        name = type_name(struct.name)
        members = [(pascal_case(f.name), *self.read(struct, f), f.doc) for f in struct.shown]
        if struct.name == "verification":
            karts = "new Items<VerifiedKart>(Calls.GetVerifiedKart).ToArray()"
            members = [each for each in members if each[0] != "KartCount"]
            doc = "Empty unless its inputs were raced and held."
            members.append(
                (
                    "Karts",
                    "VerifiedKart[]",
                    f"raw->kart_count > 0 ? {karts} : Array.Empty<VerifiedKart>()",
                    doc,
                )
            )
        lifetime = ", Lifetime lifetime" if struct.name in LIFETIMES else ""
        constructor = block(
            f"internal unsafe {name}(kartstep_{struct.name}* raw{lifetime})",
            [f"{member} = {value};" for member, _, value, _ in members],
        )
        properties = [
            line
            for member, shown, _, doc in members
            for line in (*self.comment(doc), f"public {shown} {member} {{ get; }}")
        ]
        body = spaced([constructor, properties])
        return self.comment(struct.doc) + block(f"public readonly partial struct {name}", body)

    def flags(self, enumeration: Enumeration) -> tuple[list[str], list[str]]:
        """A property for each bit, and the lines that set them."""
        properties, lines = [], []
        for each in enumeration.constants:
            name, unless = pascal_case(each.name), FLAGS_ON_UNLESS.get(each.name)
            doc = each.doc + (f" On by default, and ignored with `{pascal_case(unless)}`." if unless else "")
            properties += self.comment(doc)
            properties.append(f"public bool {name} {{ get; set; }}{' = true;' if unless else ''}")
            is_on = f"{name} && !{pascal_case(unless)}" if unless else name
            lines.append(f"raw->flags |= {is_on} ? {each.value}u : 0u;")
        return properties, lines

    def options(self, struct: Struct) -> list[str]:
        raw = f"kartstep_{struct.name}"
        properties: list[str] = []
        lines = [f"{raw}* raw = arena.Zeroed<{raw}>(1);", f"raw->size = (uint)sizeof({raw});"]
        for field in struct.shown:
            name, shown = pascal_case(field.name), public_type(field.type, field.name)
            match field.type:
                case Choice(enumeration) if field.name == "flags":
                    bits, setters = self.flags(self.api.enumerations[enumeration])
                    properties += bits
                    lines += setters
                    continue
                case List(item, count_name):
                    is_bytes = item == Number("u8")
                    shown = "byte[]?" if is_bytes else f"IReadOnlyList<{shown}>?"
                    lines.append(
                        f"raw->{count_name} = (uint)({name}?.{'Length' if is_bytes else 'Count'} ?? 0);"
                    )
                case Text() | Handle() | StructPointer():
                    shown += "?"
            properties += [*self.comment(field.doc), f"public {shown} {name} {{ get; set; }}"]
            lines.append(f"raw->{field.name} = {to_raw(field.type, field.name, name)};")
        writer = block(f"internal unsafe {raw}* ToRaw(Arena arena)", [*lines, "return raw;"])
        body = spaced([properties, writer])
        return self.comment(struct.doc) + block(f"public sealed class {type_name(struct.name)}", body)


def source(namespace: str, usings: str, types: list[list[str]]) -> str:
    head = [
        "// <auto-generated>Made from kartstep.h by `./dev bindings`. Do not edit.</auto-generated>",
        "#nullable enable",
        "#pragma warning disable CS1591, CS0649 // Plain names have no comment, and C fills the structs.",
        *(f"using {each};" for each in usings.split()),
    ]
    return "\n".join(spaced([head, block(f"namespace {namespace}", spaced(types))])) + "\n"


def files(api: Api) -> dict[str, str]:
    writer, structs = Writer(api), api.structs.values()
    enumerations = [each for each in api.enumerations.values() if not each.name.endswith("_flag")]
    native = block("internal static unsafe class Native", spaced(list(map(declaration, api.functions))))
    # The handles free themselves.
    calls = [call(each) for each in api.functions if not each.name.endswith("_free")]
    sources = {
        "Constants": source(
            "Kartstep", "System", [writer.constants(), *map(writer.enumeration, enumerations)]
        ),
        "Values": source(
            "Kartstep",
            "System System.Numerics Kartstep.Interop",
            [writer.value(each) for each in structs if not each.is_input],
        ),
        "Options": source(
            "Kartstep",
            "System System.Collections.Generic Kartstep.Interop",
            [writer.options(each) for each in structs if each.is_input],
        ),
        "Native": source(
            "Kartstep.Interop", "System System.Runtime.InteropServices", [*map(raw_struct, structs), native]
        ),
        "Calls": source(
            "Kartstep.Interop",
            "System System.Collections.Generic System.Numerics System.Runtime.InteropServices",
            [block("internal static unsafe partial class Calls", spaced(calls))],
        ),
    }
    return {f"client/dotnet/src/Generated/{name}.cs": text for name, text in sources.items()}
