"""The shortcut must admit nothing that the schema refuses, and read what it admits alike."""

from copy import deepcopy

import msgspec
from pydantic import BaseModel, ValidationError

from bridgebench.arena.records import Match
from bridgebench.audit.quick import read_quickly
from tests.audit.support import folder_of, read_lines

ODD_VALUES = [
    None,
    True,
    False,
    0,
    1,
    -1,
    2.0,
    0.5,
    2**60,
    10**400,
    float("inf"),
    "",
    "x",
    "\ud83d",
    "🎉" * 600,
    [],
    {},
    [1],
]


def attributes(value):
    if isinstance(value, BaseModel | msgspec.Struct):
        names = type(value).model_fields if isinstance(value, BaseModel) else value.__struct_fields__
        return {name: attributes(getattr(value, name)) for name in names}
    return [attributes(item) for item in value] if isinstance(value, list) else (type(value), value)


def outcome(read, line):
    try:
        return attributes(read(line))
    except ValidationError:
        return None


def edits(value):
    """Makes each small edit in place, in turn."""
    for key in list(value) if isinstance(value, dict) else range(min(1, len(value))):
        kept = value[key]
        for odd in [*ODD_VALUES, f"{kept}\n"]:
            value[key] = deepcopy(odd)
            yield
        if isinstance(value, dict):
            del value[key]
            yield
            value[key] = value["unknown"] = kept
            yield
            del value["unknown"]
        value[key] = kept
        if isinstance(kept, dict | list):
            yield from edits(kept)


def test_the_shortcut_agrees_with_the_schema_on_every_small_edit(original):
    line = read_lines(folder_of(original))[0]
    assert isinstance(read_quickly(Match, line), msgspec.Struct)
    for _ in edits(line):
        assert outcome(lambda value: read_quickly(Match, value), line) == outcome(Match.model_validate, line)
