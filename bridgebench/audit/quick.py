"""A shortcut through a record's schema, for the usual line. It is derived from the schema, so no rule is restated.

Building pydantic's objects is a quarter of an audit's work, and msgspec's cost a fifth as much. The twin of a record
admits only the first form of every choice in the schema; whatever it refuses goes to the record itself, which decides.
"""

import sys
from functools import cache
from typing import Annotated, Any, Literal, TypeVar, cast

import msgspec

from bridgebench.arena.fields import Record

Read = TypeVar("Read", bound=Record)

_LIMITS = ("ge", "le", "gt", "lt", "min_length", "max_length", "pattern")
_FINITE = {"ge": -sys.float_info.max, "le": sys.float_info.max}


def read_quickly(record: type[Read], value: Any) -> Read:
    """Like `record.model_validate`, but the result may have only the record's attributes and none of its methods."""
    try:
        return cast(Read, msgspec.convert(value, _twin(record)))
    except (ValueError, OverflowError, msgspec.ValidationError):
        return record.model_validate(value)


@cache
def _twin(record: type[Record]) -> Any:
    record.model_rebuild()
    return _translate(record.__pydantic_core_schema__, {})


def _translate(schema: Any, shared: dict[str, Any]) -> Any:
    match schema:
        case {"type": "definitions"}:
            return _translate(schema["schema"], shared | {entry["ref"]: entry for entry in schema["definitions"]})
        case {"type": "definition-ref"}:
            return _translate(shared[schema["schema_ref"]], shared)
        case {"type": "model", "schema": {"type": "model-fields", "fields": fields}}:
            return _struct(schema["cls"], fields, shared)
        case {"type": "default"}:
            return _translate(schema["schema"], shared)
        case {"type": "nullable"}:
            return _translate(schema["schema"], shared) | None
        case {"type": "union", "choices": [usual, *_]} | {"type": "tagged-union", "choices": {True: usual}}:
            return _translate(usual, shared)
        case {"type": "literal"}:
            return Literal[tuple(schema["expected"])]
        case {"type": "list"}:
            return _limited(list[_translate(schema["items_schema"], shared)], schema)  # type: ignore[misc]
        case {"type": "dict", "keys_schema": {"type": "str"}}:
            return _limited(dict[str, _translate(schema["values_schema"], shared)], schema)  # type: ignore[misc]
        case {"type": "float"}:
            return _limited(float, _FINITE | schema)
        case {"type": "str" | "int" | "bool" as name}:
            return _limited({"str": str, "int": int, "bool": bool}[name], schema)
    raise TypeError(f"no shortcut is known for a schema of type {schema['type']}")


def _limited(kind: Any, schema: dict[str, Any]) -> Any:
    limits = {name: schema[name] for name in _LIMITS if schema.get(name) is not None}
    if "pattern" in limits:
        limits["pattern"] = limits["pattern"].replace("$", r"\Z")  # Python's `$` lets a last newline through.
    return Annotated[kind, msgspec.Meta(**limits)] if limits else kind


def _struct(record: type[Record], fields: dict[str, Any], shared: dict[str, Any]) -> Any:
    members, namespace = [], {}
    for name, field in fields.items():
        match field["schema"]:
            case {"type": "chain", "steps": [{"type": "bool"}, {"type": "literal", "expected": [expected]}]}:
                kind, namespace["__post_init__"] = bool, _requirement(name, expected)
            case schema:
                kind = _translate(schema, shared)
        defaults = {key: field["schema"][key] for key in ("default", "default_factory") if key in field["schema"]}
        members.append((name, kind, msgspec.field(name=record.model_fields[name].alias, **defaults)))
    options: dict[str, Any] = {"kw_only": True, "forbid_unknown_fields": True, "gc": False}
    return msgspec.defstruct(record.__name__, members, namespace=namespace, **options)


def _requirement(name: str, expected: bool) -> Any:
    def require(struct: Any) -> None:
        if getattr(struct, name) is not expected:
            raise ValueError(name)

    return require
