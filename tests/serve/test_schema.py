import json
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from tileloom.serve.methods import METHODS
from tileloom.serve.schema import schema

DOCS = Path(__file__).parents[2] / "docs"
WALLS = [[1] * 5] * 5


def validator(name):
    return Draft202012Validator({"$ref": f"#/$defs/{name}", "$defs": schema()["$defs"]})


def test_the_published_schema_is_current():
    published = json.loads((DOCS / "protocol.schema.json").read_text())
    assert published == json.loads(json.dumps(schema())), "python -m tileloom.serve.schema > docs/protocol.schema.json"
    Draft202012Validator.check_schema(published)


def test_the_manual_names_every_method_and_parameter():
    names = {*METHODS, *(name for params, _ in METHODS.values() for name in params.__struct_fields__)}
    manual = (DOCS / "protocol.md").read_text()
    assert {name for name in names if f"`{name}`" not in manual} == set()


@pytest.mark.parametrize(
    ("sent", "good"),
    [
        ({"method": "hello"}, True),
        ({"method": "models", "params": None}, True),
        ({"method": "describe", "id": "a", "protocol": 1}, True),
        ({"method": "generate", "params": {"width": 5.0, "steps": 2, "watch": True, "stream": True}}, True),
        ({"method": "generate", "params": {"steps": 1, "counts": {"door": [1, None]}}}, True),
        ({"method": "write", "params": {"maps": [WALLS]}}, True),
        ({"method": "cancel", "params": {"id": 9}}, True),
        ({"method": "cancel"}, False),
        ({"method": "hello", "extra": 1}, False),
        ({"method": "generate", "params": {"source": "floor.txt"}}, False),
        ({"method": "generate", "params": {"n": "2"}}, False),
    ],
)
def test_the_schema_and_the_server_agree(client, sent, good):
    heard = list(client.exchange(json.dumps(sent).encode()))
    assert validator("Request").is_valid(sent) == ("result" in heard[-1]) == good
    for message in heard:
        validator("Response").validate(message)
