"""The GDScript half of godot.py. Each struct and handle is a global class with the prefix Kartstep: an inner
class named Kart or Game would be an error in any project that has a class or an autoload of that name."""

import re
import textwrap

from .api import (
    Api,
    Buffer,
    Choice,
    Enumeration,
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
    pascal_case,
)
from .meanings import RENAMED_ENUMERATIONS

NOTICE = "# Made from kartstep.h by `./dev bindings`. Do not edit.\n"
FILES = 'const _Files := preload("../files.gd")\n'
# Godot has a class of this name.
ENUMERATION_NAMES = {"button": "Buttons"}
# Fields keep the header's names, though Godot has functions of these.
GLOBAL_NAMES = {"hash", "range", "seed"}
NUMBER_ARRAYS = {"u8": "Byte", "u16": "Int32", "u32": "Int32", "i64": "Int64", "f32": "Float32"}
# What the header says for C alone.
REWORDINGS = {
    r"(^|(?<=\. ))[^.]*(\blasts? (until|for ever)|\bNULL\b|`capacity`)[^.]*\.": "",
    r", which the caller frees|, then a zero|, else 0|^1 or 0(, as [^.]*)?\.": "",
    r"^1 (if|while)": r"True \1",
    r"^Three for each (?!triangle)": "One for each ",
    r"until KARTSTEP_NONE": "until there is none",
    r"KARTSTEP_NONE": "null",
    r"kartstep_(session|track)_(?!info)": "",
}


def class_name(name: str) -> str:
    return f"Kartstep{pascal_case(name)}"


def enumeration_name(name: str) -> str:
    return ENUMERATION_NAMES.get(name, pascal_case(name))


def bound_functions(api: Api) -> list[Function]:
    """Godot frees a handle with its last reference."""
    return [each for each in api.functions if not each.name.endswith("_free")]


def owner_of(function: Function) -> str | None:
    """The handle whose method it is."""
    first = function.inputs[0].type if function.inputs else None
    return first.name if isinstance(first, Handle) else None


def array_type(kind: List) -> str:
    match kind:
        case List(Number("f32"), _, 3):
            return "PackedVector3Array"
        case List(Number(number)):
            return f"Packed{NUMBER_ARRAYS[number]}Array"
    return "PackedStringArray"


class Writer:
    def __init__(self, api: Api) -> None:
        self.api = api
        self.names = {f"kartstep_{name}": class_name(name) for name in api.structs}
        prefixes = {name: prefix for prefix, name in RENAMED_ENUMERATIONS.items()}
        for name, enumeration in api.enumerations.items():
            for each in enumeration.constants:
                own = f"Kartstep.{enumeration_name(name)}.{each.name.upper()}"
                self.names[f"kartstep_{prefixes.get(name, name)}_{each.name}".upper()] = own
                if name in ("status", "certainty"):
                    self.names[f"kartstep_{each.name}".upper()] = own

    def comment(self, doc: str, indent: str = "") -> str:
        for pattern, replacement in REWORDINGS.items():
            doc = re.sub(pattern, replacement, doc)
        doc = re.sub(r"\w+", lambda word: self.names.get(word[0], word[0]), doc)
        doc = re.sub(r"KARTSTEP_(?!OWN_CONTENT_ONLY)", "Kartstep.", doc)  # That one is CMake's.
        doc = re.sub(r"`([^`]*)`", r"[code]\1[/code]", " ".join(doc.split()))
        return "".join(f"{indent}## {line}\n" for line in textwrap.wrap(doc, 100, break_on_hyphens=False))

    def annotation(self, kind: Type) -> str:
        match kind:
            case Flag():
                return "bool"
            case Number("f32" | "f64"):
                return "float"
            case Text(None):
                return "String"
            case Text() | Buffer():
                return "PackedByteArray"
            case Vector(length):
                return "Vector3" if length == 3 else "Quaternion"
            case Handle(name) | StructPointer(name):
                return class_name(name)
            case Choice(name) if not self.api.enumerations[name].is_bits:
                return f"Kartstep.{enumeration_name(name)}"
            case List(Number() | Text()):
                return array_type(kind)
            case List(item):
                return f"Array[{self.annotation(item)}]"
        return "int"

    def argument(self, kind: Type, value: str) -> str:
        match kind:
            case StructPointer(name):
                return f"{class_name(name)}._fields_of({value})"
            case List(StructPointer(name)):
                return f"{value}.map({class_name(name)}._fields_of)"
        return value

    def enumeration(self, enumeration: Enumeration) -> str:
        members = "".join(
            self.comment(each.doc, "\t") + f"\t{each.name.upper()} = {each.value},\n"
            for each in enumeration.constants
        )
        return f"{self.comment(enumeration.doc)}enum {enumeration_name(enumeration.name)} {{\n{members}}}\n"

    def struct(self, struct: Struct) -> str:
        name = class_name(struct.name)
        text = f"{NOTICE}class_name {name}\nextends RefCounted\n{self.comment(struct.doc)}\n"
        is_file = {"path", "bytes"} <= {each.name for each in struct.shown}
        text += f"{FILES}\n" if is_file else ""
        for field in struct.shown:
            doc, annotation, start = field.doc, self.annotation(field.type), ""
            if isinstance(field.type, Choice):
                enumeration = self.api.enumerations[field.type.enumeration]
                if enumeration.is_bits:
                    doc += f" Bits of [enum Kartstep.{enumeration_name(enumeration.name)}]."
                else:
                    start = f" = {annotation}.{enumeration.constants[0].name.upper()}"
            text += self.comment(doc)
            text += '@warning_ignore("shadowed_global_identifier")\n' if field.name in GLOBAL_NAMES else ""
            text += f"var {field.name}: {annotation}{start}\n"
        if not struct.is_input:
            body = "".join(
                f"\tmade.{each.name} = fields[{index}]\n" for index, each in enumerate(struct.shown)
            )
            # A bare new(): Godot never frees a script whose code names its own class.
            return (
                f"{text}\n\nstatic func _from_fields(fields: Variant) -> {name}:\n"
                f"\tif fields == null:\n\t\treturn null\n\tvar made := new()\n{body}\treturn made\n"
            )
        values = {each.name: self.argument(each.type, f"value.{each.name}") for each in struct.shown}
        text += (
            f"\n\nstatic func _fields_of(value: {name}) -> Variant:\n\tif value == null:\n\t\treturn null\n"
        )
        if is_file:
            text += (
                "\tvar packed := _Files.packed(value.path) if value.bytes.is_empty() else PackedByteArray()\n"
            )
            values["bytes"] = "value.bytes if packed.is_empty() else packed"
            values["path"] = '_Files.system_path(value.path) if packed.is_empty() else ""'
        return text + "\treturn [\n" + "".join(f"\t\t{each},\n" for each in values.values()) + "\t]\n"

    def function(self, function: Function) -> str:
        owner, output, doc = owner_of(function), function.output, function.doc
        inputs = function.inputs[1:] if owner else function.inputs
        arguments = ["self"] if owner else []
        for each in inputs:
            is_path = each.name.endswith("path")
            arguments.append(
                f"_Files.system_path({each.name})" if is_path else self.argument(each.type, each.name)
            )
        lines = []
        if function.name == "track_open":
            lines += [
                "var packed := _Files.packed(name_or_path)",
                "if not packed.is_empty():",
                "\treturn track_load(packed)",
            ]
        if output and isinstance(output.type, Handle):
            arguments.append("made")
        call = f"KartstepNative.{function.name}({', '.join(arguments)})"
        result = output.type if output else function.returns
        returns = self.annotation(result) if result else "void"
        if isinstance(result, Handle):
            lines += [
                f"var made := {returns}.new()",
                f"return made if {call} == Kartstep.Status.OK else null",
            ]
        elif isinstance(result, StructPointer):
            lines.append(f"return {returns}._from_fields({call})")
        elif output:
            # These types have no null.
            nothing = {"float": "NAN", "int": "0", "String": '""'}.get(returns, f"{returns}()")
            doc += f" Gives `{nothing}` if there is none." if function.may_find_nothing else ""
            lines += [f"var found: Variant = {call}", f"return {nothing} if found == null else found"]
        else:
            lines.append(f"return {call}" if result else call)
        name = function.name.removeprefix(f"{owner}_")
        parameters = ", ".join(f"{each.name}: {self.annotation(each.type)}" for each in inputs)
        head = f"{self.comment(doc)}{'' if owner else 'static '}func {name}({parameters}) -> {returns}:\n"
        return head + "".join(f"\t{line}\n" for line in lines)

    def functions(self, owner: str | None) -> str:
        owned = [each for each in bound_functions(self.api) if owner_of(each) == owner]
        return "".join(f"\n\n{self.function(each)}" for each in owned)

    def handle(self, name: str) -> str:
        functions = self.functions(name)
        return (
            f"{NOTICE}class_name {class_name(name)}\nextends KartstepHandle\n"
            f"## A {name} of the library's. [Kartstep] opens one, and it is freed with its last reference.\n"
            + (f"\n{FILES}" if "_Files" in functions else "")
            + functions
        )

    def basics(self) -> str:
        constants = "".join(
            f"{self.comment(each.doc)}const {each.name.upper()} := {each.value}\n"
            for each in self.api.constants
        )
        head = (
            f"{NOTICE}class_name Kartstep\nextends Object\n"
            "## The library's constants, and its functions that need no track or session.\n##\n"
            "## A call that fails prints its cause, keeps it for [method last_error], and gives null or a\n"
            "## negative [enum Status].\n"
        )
        parts = [head, *map(self.enumeration, self.api.enumerations.values()), constants + FILES]
        return "\n".join(parts) + self.functions(None)


def files(api: Api) -> dict[str, str]:
    writer = Writer(api)
    scripts = {"kartstep": writer.basics()}
    scripts |= {name: writer.handle(name) for name in map(owner_of, api.functions) if name}
    scripts |= {name: writer.struct(struct) for name, struct in api.structs.items()}
    return {f"client/godot/addons/kartstep/api/{name}.gd": text for name, text in scripts.items()}
