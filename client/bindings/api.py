"""The C API as a binding sees it. Names are the header's, in lower case and without `kartstep_`."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Number:
    name: str  # u8, u16, u32, i32, u64, i64, f32 or f64.

    @property
    def size(self) -> int:
        return int(self.name[1:]) // 8


@dataclass(frozen=True)
class Flag:
    """A uint32_t that is 1 or 0."""


@dataclass(frozen=True)
class Choice:
    """An int32_t that is one of an enumeration's constants, or a uint32_t that is a set of its bits."""

    enumeration: str


@dataclass(frozen=True)
class Vector:
    """Floats, in place in a struct and by pointer in a call."""

    length: int


@dataclass(frozen=True)
class Text:
    size_name: str | None = None  # The field with its size, if it may hold zeros.


@dataclass(frozen=True)
class Handle:
    name: str


@dataclass(frozen=True)
class StructPointer:
    name: str


@dataclass(frozen=True)
class List:
    """A pointer to `each` items for every one that the field or parameter `count_name` counts. A list of
    `void` is one of u8."""

    item: "Type"
    count_name: str
    each: int = 1


@dataclass(frozen=True)
class Count:
    """A uint32_t that follows from a list or a text, and which a binding hides."""


@dataclass(frozen=True)
class Buffer:
    """Room of the caller's, which a call fills with bytes. `capacity` and `byte_count` come after it."""

    capacity: str  # The constant that is enough.


Type = Number | Flag | Choice | Vector | Text | Handle | StructPointer | List | Count | Buffer


@dataclass(frozen=True)
class Constant:
    name: str
    value: int | float
    doc: str


@dataclass(frozen=True)
class Enumeration:
    name: str
    constants: list[Constant]  # Without the prefix that they share.
    is_bits: bool
    doc: str


@dataclass(frozen=True)
class Field:
    name: str
    type: Type
    offset: int  # Bytes.
    doc: str


@dataclass(frozen=True)
class Struct:
    name: str
    size: int  # Bytes.
    fields: list[Field]  # All of them, `size` and `reserved` included.
    is_input: bool  # The caller fills it, and the library only reads it.
    doc: str

    @property
    def shown(self) -> list[Field]:
        """Those that a user of a binding sees."""
        return [
            each for each in self.fields if each.name not in ("size", "reserved") and each.type != Count()
        ]


@dataclass(frozen=True)
class Parameter:
    name: str
    type: Type
    is_output: bool  # It points to where a `type` goes, or to the struct or buffer to fill.


@dataclass(frozen=True)
class Function:
    name: str
    parameters: list[Parameter]
    returns: Type | None  # Choice("status") for one that can fail.
    may_find_nothing: bool  # It may give KARTSTEP_NONE.
    doc: str

    @property
    def inputs(self) -> list[Parameter]:
        return [each for each in self.parameters if not each.is_output and each.type != Count()]

    @property
    def output(self) -> Parameter | None:
        return next((each for each in self.parameters if each.is_output and each.type != Count()), None)


@dataclass(frozen=True)
class Api:
    constants: list[Constant]
    enumerations: dict[str, Enumeration]
    structs: dict[str, Struct]
    functions: list[Function]


def pascal_case(name: str) -> str:
    return "".join(word.capitalize() for word in name.split("_"))


def camel_case(name: str) -> str:
    return name[0] + pascal_case(name)[1:]
