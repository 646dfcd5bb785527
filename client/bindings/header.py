"""Reads kartstep.h with Clang, which also lays its structs out for a target."""

import os
import re
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from clang.cindex import Cursor, CursorKind, Index, TranslationUnit, TypeKind
from clang.cindex import Type as CType

from . import meanings
from .api import (
    Api,
    Buffer,
    Choice,
    Constant,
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
)

CLANG_RESOURCES = "/usr/lib/llvm-19/lib/clang/19"  # Has stdint.h, where Debian puts it.
Meaning = TypeVar("Meaning")


def short(name: str) -> str:
    return name.lower().removeprefix("const ").removeprefix("struct ").removeprefix("kartstep_")


def doc_of(cursor: Cursor) -> str:
    return " ".join(re.sub(r"^/\*\*<?|\*/$|\n\s*\*(?!/)", " ", cursor.raw_comment or "").split())


def look_up(table: dict[str, Meaning], owner: str, name: str) -> Meaning | None:
    return table.get(f"{owner}.{name}", table.get(name))


def number_of(c_type: CType) -> Number:
    if c_type.kind in (TypeKind.VOID, TypeKind.CHAR_S):
        return Number("u8")
    letter = (
        "f"
        if c_type.kind in (TypeKind.FLOAT, TypeKind.DOUBLE)
        else "u"
        if "unsigned" in c_type.spelling
        else "i"
    )
    return Number(f"{letter}{c_type.get_size() * 8}")


def value_of(c_type: CType, owner: str, name: str) -> Type:
    """The type of what is not a list, or of a list's item."""
    if c_type.kind == TypeKind.CONSTANTARRAY:
        return Vector(c_type.element_count)
    if c_type.kind == TypeKind.POINTER:
        pointee = c_type.get_pointee()
        if pointee.kind == TypeKind.CHAR_S:
            return Text(look_up(meanings.SIZED_TEXTS, owner, name))
        if pointee.kind != TypeKind.RECORD:
            raise SystemExit(f"client/bindings/meanings.py does not say what {owner}.{name} points to")
        return (StructPointer if pointee.get_size() > 0 else Handle)(short(pointee.spelling))
    if enumeration := look_up(meanings.CHOICES, owner, name):
        return Choice(enumeration)
    return Flag() if name in meanings.FLAGS or name.startswith(("is_", "has_")) else number_of(c_type)


def type_of(c_type: CType, owner: str, name: str) -> Type:
    if capacity := look_up(meanings.BUFFERS, owner, name):
        return Buffer(capacity)
    if c_type.kind == TypeKind.POINTER and (counted := look_up(meanings.LISTS, owner, name)):
        return List(value_of(c_type.get_pointee(), owner, name), *counted)
    return value_of(c_type, owner, name)


def counts_among(types: list[Type]) -> set[str | None]:
    counts: set[str | None] = {each.count_name for each in types if isinstance(each, List)}
    counts |= {each.size_name for each in types if isinstance(each, Text)}
    if any(isinstance(each, Buffer) for each in types):
        counts |= {"capacity", "byte_count"}
    return counts - meanings.SHOWN_COUNTS


def read_struct(cursor: Cursor) -> Struct:
    name = short(cursor.spelling)
    fields = [
        Field(
            each.spelling,
            type_of(each.type.get_canonical(), name, each.spelling),
            each.get_field_offsetof() // 8,
            doc_of(each),
        )
        for each in cursor.type.get_fields()
    ]
    counts = counts_among([each.type for each in fields])
    fields = [replace(each, type=Count()) if each.name in counts else each for each in fields]
    return Struct(name, cursor.type.get_size(), fields, is_input=True, doc=doc_of(cursor))


def read_parameter(cursor: Cursor, owner: str) -> Parameter:
    c_type, name = cursor.type.get_canonical(), cursor.spelling
    if c_type.kind != TypeKind.POINTER or c_type.get_pointee().is_const_qualified():
        return Parameter(name, type_of(c_type, owner, name), is_output=False)
    if c_type.get_pointee().kind in (TypeKind.RECORD, TypeKind.VOID):
        filled = type_of(c_type, owner, name)
        return Parameter(name, filled, is_output=not isinstance(filled, Handle))
    return Parameter(name, type_of(c_type.get_pointee(), owner, name), is_output=True)


def read_function(cursor: Cursor) -> Function:
    name = short(cursor.spelling)
    parameters = [read_parameter(each, name) for each in cursor.get_arguments()]
    counts = counts_among([each.type for each in parameters])
    parameters = [replace(each, type=Count()) if each.name in counts else each for each in parameters]
    returns: Type | None = None
    if cursor.result_type.spelling == "kartstep_status":
        returns = Choice("status")
    elif cursor.result_type.kind != TypeKind.VOID:
        returns = value_of(cursor.result_type.get_canonical(), name, "")
    may_find_nothing = any(each.is_output for each in parameters) and name not in meanings.ALWAYS_FOUND
    return Function(name, parameters, returns, may_find_nothing, doc_of(cursor))


def read_enumeration(cursor: Cursor) -> Enumeration:
    constants = [
        Constant(short(each.spelling), each.enum_value, doc_of(each)) for each in cursor.get_children()
    ]
    name = meanings.ENUMERATION_NAMES.get(constants[0].name)
    if name is None:
        prefix = os.path.commonprefix([each.name for each in constants]).rpartition("_")[0]
        constants = [replace(each, name=each.name.removeprefix(f"{prefix}_")) for each in constants]
        name = meanings.RENAMED_ENUMERATIONS.get(prefix, prefix)
    return Enumeration(name, constants, name in meanings.BIT_ENUMERATIONS, doc_of(cursor))


def read_macro(cursor: Cursor) -> list[Constant]:
    """Empty unless it is a number."""
    value = "".join(token.spelling for token in cursor.get_tokens()).removeprefix(cursor.spelling)
    if not re.fullmatch(r"[0-9.]+f?", value):
        return []
    return [Constant(short(cursor.spelling), float(value.rstrip("f")) if "." in value else int(value), "")]


def read_api(header: Path, target: str) -> Api:
    unit = Index.create().parse(
        str(header),
        ["-xc", "-ffreestanding", f"--target={target}", f"-resource-dir={CLANG_RESOURCES}"],
        options=TranslationUnit.PARSE_DETAILED_PROCESSING_RECORD,
    )
    for diagnostic in unit.diagnostics:
        raise SystemExit(str(diagnostic))
    api = Api([], {}, {}, [])
    for cursor in unit.cursor.get_children():
        if str(cursor.location.file) != str(header):
            continue
        if cursor.kind == CursorKind.MACRO_DEFINITION:
            api.constants.extend(read_macro(cursor))
        elif cursor.kind == CursorKind.ENUM_DECL:
            enumeration = read_enumeration(cursor)
            if enumeration.name:
                api.enumerations[enumeration.name] = enumeration
            else:
                api.constants.extend(enumeration.constants)
        elif cursor.kind == CursorKind.STRUCT_DECL and cursor.is_definition():
            api.structs[short(cursor.spelling)] = read_struct(cursor)
        elif cursor.kind == CursorKind.FUNCTION_DECL:
            api.functions.append(read_function(cursor))
    for function in api.functions:
        if function.output and isinstance(filled := function.output.type, StructPointer):
            api.structs[filled.name] = replace(api.structs[filled.name], is_input=False)
    return api
