import json
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator
from ruamel.yaml import YAML

from bridgebench.authoring.schemas import schema_files

ROOT = Path(__file__).parents[2]


def validator(name):
    return Draft202012Validator(json.loads(schema_files()[f"schemas/{name}.schema.json"]))


def test_the_stored_schemas_are_current():
    for name, data in schema_files().items():
        assert json.loads((ROOT / name).read_bytes()) == json.loads(data), "delete schemas/ and run bb init"


@pytest.mark.parametrize(
    ("name", "files"),
    [
        ("task", "tasks/*/public/p*.yaml"),
        ("reference", "tasks/*/reference/p*.yaml"),
        ("arena", "tasks/*/arena.yaml"),
        ("models", "data/models.yaml"),
    ],
)
def test_an_editor_accepts_the_bundled_files_and_marks_a_slip(name, files):
    values = [YAML(typ="safe").load(path) for path in ROOT.glob(files)]
    assert values
    for value in values:
        validator(name).validate(value)
        assert not validator(name).is_valid(value | {"titel": "x"})


def test_an_editor_accepts_an_omitted_setting():
    validator("models").validate({"models": [{"id": "a/b", "request": {"temperature": "omit"}}]})
