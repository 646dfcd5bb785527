"""The npm package's types, and its calls into the WebAssembly. They rest on client/web/src/memory.ts."""

import re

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

TARGET = "wasm32"
NOTICE = "// Made from kartstep.h by `./dev bindings`. Do not edit.\n"
ARRAYS = {"u8": "Uint8Array", "u16": "Uint16Array", "u32": "Uint32Array", "f32": "Float32Array"}
# These would hide JavaScript's own.
TYPE_NAMES = {"object": "GameObject", "event": "RaceEvent"}
# Identities use all 64 bits. Counts and times stay far below 2^53.
BIG_NAMES = {"hash", "final_hash", "id", "seed"}
# Options that name a file or a socket, of which the WebAssembly has none.
ABSENT_OPTIONS = {"path", "address"}
# In the header's comments, what is true only of C goes, and its names become TypeScript's.
REWORDINGS = (
    (
        r"(^|(?<=\. ))(Every pointer|May be NULL|Never NULL|1 or 0|It lasts|Its text lasts|What it points to).*?\.( |$)",
        "",
    ),
    (r"^1 (if|while) (.*?)(, else 0)?\.( |$)", r"True \1 \2.\4"),
    (r"Never 1", "Never true"),
    (r"\. 0 for a cancel", ". False for a cancel"),
    (r"; NULL in", "; empty in"),
    (r"NULL keeps", "The default is"),
    (r": either a path or its bytes", ""),
    (r"`track`, or HASH.kstrack beside the path", "or `track`"),
    (r", then a zero", ""),
    (r"`kartstep_(session|get)_(get_)?(\w+)`", lambda found: f"`{camel_case(found[3])}`"),
    (r"`kartstep_([a-z_]+)", lambda found: f"`{type_name(found[1])}"),
    (r"KARTSTEP_[A-Z]+_(\w+)", lambda found: f"`{camel_case(found[1].lower())}`"),
    (r"\b[a-z]+(_[a-z]+)+(?=`)", lambda found: camel_case(found[0])),
)


def type_name(name: str) -> str:
    return TYPE_NAMES.get(name, pascal_case(name))


def comment(doc: str, indent: str = "") -> str:
    for pattern, replacement in REWORDINGS:
        doc = re.sub(pattern, replacement, doc).strip()
    return f"{indent}/** {doc} */\n" if doc else ""


def fields_of(struct: Struct) -> list[Field]:
    return [each for each in struct.shown if not (struct.is_input and each.name in ABSENT_OPTIONS)]


def is_big(kind: Type, name: str) -> bool:
    return kind == Number("u64") and name in BIG_NAMES


class Writer:
    def __init__(self, api: Api) -> None:
        self.api = api

    def is_named(self, kind: Type) -> bool:
        """Whether its constants are strings in TypeScript."""
        return isinstance(kind, Choice) and not self.api.enumerations[kind.enumeration].is_bits

    def annotation(self, kind: Type, name: str, prefix: str = "") -> str:
        match kind:
            case Flag():
                return "boolean"
            case Text():
                return "string"
            case Vector(length):
                return f"{prefix}Vector{length}"
            case Handle(handle):
                return f'{prefix}Handle<"{pascal_case(handle)}">'
            case StructPointer(struct):
                return prefix + type_name(struct)
            case Choice(enumeration) if self.is_named(kind):
                return prefix + type_name(enumeration)
            case Buffer():
                return "Uint8Array"
            case List(Number(number)) if number in ARRAYS:
                return ARRAYS[number]
            case List(item):
                return f"readonly {self.annotation(item, name, prefix)}[]"
        return "bigint" if is_big(kind, name) else "number"

    def read(self, kind: Type, name: str, at: str, counts: dict[str, str]) -> str:
        """The value at an address. `counts` has the address of each field that may count it."""
        match kind:
            case Number(number):
                value = f"m.{number}({at})"
                return (
                    f"Number({value})"
                    if kind.size == 8 and number != "f64" and not is_big(kind, name)
                    else value
                )
            case Flag():
                return f"m.u32({at}) !== 0"
            case Choice(enumeration) if self.is_named(kind):
                return f"nameOf(t.{camel_case(enumeration)}Codes, m.i32({at}))"
            case Vector(length):
                return "[" + ", ".join(f"m.f32({at} + {4 * i})" for i in range(length)) + "]"
            case Text(size_name):
                return f"m.text(m.u32({at})" + (f", m.u32({counts[size_name]}))" if size_name else ")")
            case List(item, count_name, each):
                items = f"m.u32({at}), m.u32({counts[count_name]})" + (f" * {each}" if each > 1 else "")
                if isinstance(item, Number) and item.name in ARRAYS:
                    return f"new {ARRAYS[item.name]}(m.copy({items}, {item.size}))"
                size = item.size if isinstance(item, Number) else 4
                return f"m.list({items}, {size}, (item) => {self.read(item, name, 'item', {})})"
        return f"m.u32({at})"

    def argument(self, kind: Type, value: str) -> str:
        """The number that stands for a value in a call or a struct."""
        match kind:
            case Flag():
                return f"Number({value})"
            case Choice(enumeration) if self.is_named(kind):
                return f"codeOf(t.{camel_case(enumeration)}Codes, {value})"
            case Number("u32") | Choice():
                return f"unsigned({value})"
            case Text():
                return f"m.putText({value})"
            case Vector():
                return f"m.putBytes(new Uint8Array(Float32Array.from({value}).buffer))"
            case Handle(handle):
                return f'pointerOf({value}, "{pascal_case(handle)}")'
            case StructPointer(struct):
                return f"put{type_name(struct)}(m, {value})"
            case List(Number("u8")):
                return f"m.putBytes({value})"
            case List(item):
                return f"m.putWords({value}.map((item) => {self.argument(item, 'item')}))"
        return value

    def enumeration(self, enumeration: Enumeration) -> str:
        name = type_name(enumeration.name)
        table = name if enumeration.is_bits else f"{camel_case(enumeration.name)}Codes"
        members = "".join(
            f"{comment(each.doc, '  ')}  {camel_case(each.name)}: {each.value},\n"
            for each in enumeration.constants
        )
        text = f"{comment(enumeration.doc)}export const {table} = {{\n{members}}} as const;\n"
        return text if enumeration.is_bits else f"{text}export type {name} = keyof typeof {table};\n"

    def interface(self, struct: Struct) -> str:
        optional = "?" if struct.is_input else ""
        members = "".join(
            f"{comment(each.doc, '  ')}  {camel_case(each.name)}{optional}: "
            f"{self.annotation(each.type, each.name)}{' | undefined' if optional else ''};\n"
            for each in fields_of(struct)
        )
        return f"{comment(struct.doc)}export interface {type_name(struct.name)} {{\n{members}}}\n"

    def reader(self, struct: Struct) -> str:
        name = type_name(struct.name)
        places = {each.name: f"at + {each.offset}" for each in struct.fields}
        members = "".join(
            f"    {camel_case(each.name)}: {self.read(each.type, each.name, places[each.name], places)},\n"
            for each in fields_of(struct)
        )
        return f"function read{name}(m: Memory, at: number): t.{name} {{\n  return {{\n{members}  }};\n}}\n"

    def putter(self, struct: Struct) -> str:
        name = type_name(struct.name)
        offsets = {each.name: each.offset for each in struct.fields}
        keys = ", ".join(f'"{camel_case(each.name)}"' for each in fields_of(struct))
        body = f"  refuseOtherKeys(value, [{keys}]);\n"
        for field in fields_of(struct):
            value = f"value.{camel_case(field.name)}"
            setter = "setU64" if field.type == Number("u64") else "setU32"
            body += f"  if ({value} !== undefined) {{\n"
            body += f"    m.{setter}(at + {field.offset}, {self.argument(field.type, value)});\n"
            if isinstance(field.type, List):
                body += f"    m.setU32(at + {offsets[field.type.count_name]}, {value}.length);\n"
            body += "  }\n"
        return (
            f"function put{name}(m: Memory, value: t.{name}): number {{\n"
            f"  const at = m.putStruct({struct.size});\n{body}  return at;\n}}\n"
        )

    def room_for(self, parameter: Parameter) -> str:
        match parameter.type:
            case StructPointer(struct):
                return f"m.putStruct({self.api.structs[struct].size})"
            case Buffer(capacity):
                return f"m.reserve(t.{capacity.upper()})"
        return "m.reserve(8)"

    def result(self, output: Parameter) -> str:
        at = camel_case(output.name)
        match output.type:
            case StructPointer(struct):
                return f"read{type_name(struct)}(m, {at})"
            case Buffer():
                return f"new Uint8Array(m.copy({at}, m.u32(byteCount), 1))"
        return self.read(output.type, output.name, at, {"byte_count": "byteCount"})

    def call(self, function: Function) -> str:
        lengths = {}
        for each in function.parameters:
            if isinstance(each.type, List):
                lengths[each.type.count_name] = f"{camel_case(each.name)}.length"
            elif isinstance(each.type, Buffer):
                lengths["capacity"] = f"t.{each.type.capacity.upper()}"
        arguments = [
            camel_case(each.name)
            if each.is_output
            else lengths[each.name]
            if each.type == Count()
            else self.argument(each.type, camel_case(each.name))
            for each in function.parameters
        ]
        return f"(m.module as Exports)._kartstep_{function.name}({', '.join(arguments)})"

    def function(self, function: Function) -> str:
        lines = [
            f"const {camel_case(p.name)} = {self.room_for(p)};" for p in function.parameters if p.is_output
        ]
        call, returns = self.call(function), "void"
        if output := function.output:
            is_handle = isinstance(output.type, Handle)
            returns = "number" if is_handle else self.annotation(output.type, output.name, "t.")
            if returns == "Uint8Array":
                returns += "<ArrayBuffer>"  # As a Blob and a data channel take it.
            if function.may_find_nothing:
                returns += " | undefined"
                lines.append(f"return m.check({call}) ? {self.result(output)} : undefined;")
            else:
                lines += [f"m.check({call});", f"return {self.result(output)};"]
        elif function.returns == Choice("status"):
            lines.append(f"m.check({call});")
        elif function.returns:
            returns = self.annotation(function.returns, "")
            lines.append(f"return m.text({call});" if function.returns == Text() else f"return {call};")
        else:
            lines.append(f"{call};")
        inputs = ", ".join(
            f"{camel_case(p.name)}: {self.annotation(p.type, p.name, 't.')}" for p in function.inputs
        )
        body = "".join(f"    {line}\n" for line in lines)
        return (
            f"export function {camel_case(function.name)}({inputs}): {returns} {{\n"
            f"  {'' if returns == 'void' else 'return '}withMemory((m) => {{\n{body}  }});\n}}\n"
        )


def files(api: Api) -> dict[str, str]:
    writer = Writer(api)
    types = [
        NOTICE,
        "export type Vector3 = readonly [x: number, y: number, z: number];\n",
        "export type Vector4 = readonly [x: number, y: number, z: number, w: number];\n",
        (
            "/** A track or a session. */\nexport interface Handle<Type extends string> {\n"
            "  readonly handleType: Type;\n  readonly pointer: number;\n}\n"
        ),
        "".join(
            f"{comment(each.doc)}export const {each.name.upper()} = {each.value};\n" for each in api.constants
        ),
        *map(writer.enumeration, api.enumerations.values()),
        *map(writer.interface, api.structs.values()),
    ]
    exports = "".join(f'\n  | "_kartstep_{each.name}"' for each in api.functions)
    calls = [
        NOTICE + 'import { codeOf, nameOf, pointerOf, refuseOtherKeys, unsigned } from "../conversions.js";\n'
        'import { type Memory, withMemory } from "../memory.js";\nimport * as t from "./types.js";\n',
        f'type Export ={exports};\ntype Exports = Memory["module"] & Record<Export, (...words: number[]) => number>;\n',
        *((writer.putter if each.is_input else writer.reader)(each) for each in api.structs.values()),
        *map(writer.function, api.functions),
    ]
    folder = "client/web/src/generated"
    return {
        f"{folder}/types.ts": "\n".join(types),
        f"{folder}/calls.ts": "\n".join(calls),
        f"{folder}/exports.txt": "_malloc\n_free\n"
        + "".join(f"_kartstep_{each.name}\n" for each in api.functions),
    }
