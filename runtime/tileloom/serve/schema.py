"""The protocol's JSON Schema. `python -m tileloom.serve.schema` prints it."""

import json
from typing import Any, get_args

from msgspec.json import schema_components

from tileloom.serve.messages import VERSION, Id
from tileloom.serve.methods import METHODS, Event, Failure


def schema() -> dict[str, Any]:
    params, results = zip(*METHODS.values(), strict=True)
    events = get_args(Event)
    types = [Id, *events, Failure, *params, *results]
    schemas, definitions = schema_components(types, ref_template="#/$defs/{name}")
    of = dict(zip(types, schemas, strict=True))
    requests = []
    for method, (kind, _) in METHODS.items():
        needed = definitions[kind.__name__]["required"]
        given = of[kind] if needed else {"anyOf": [of[kind], {"type": "null"}]}
        fields = {"id": of[Id], "protocol": {"const": VERSION}, "method": {"const": method}, "params": given}
        requests.append(_object(fields, ["method", "params"] if needed else ["method"]))
    answer = {"anyOf": [of[result] for result in dict.fromkeys(results)]}
    success = _object({"id": of[Id], "result": answer}, ["id", "result"])
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"Tileloom protocol {VERSION}",
        "anyOf": [{"$ref": "#/$defs/Request"}, {"$ref": "#/$defs/Response"}],
        "$defs": {
            "Request": {"oneOf": requests},
            "Response": {"oneOf": [success, of[Failure], *(of[event] for event in events)]},
            **definitions,
        },
    }


def _object(properties: dict[str, Any], required: list[str]) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": required, "additionalProperties": False}


if __name__ == "__main__":
    print(json.dumps(schema(), indent=1))
