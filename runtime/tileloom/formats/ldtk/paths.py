"""Every place where an LDtk project names a file. All are relative to the project, even those in a level's own file."""

from collections.abc import Callable

from tileloom.formats.ldtk.layers import Json

Move = Callable[[str], str]
PATH_TYPES = ("FilePath", "Array<FilePath>")


def move_project_paths(project: Json, move: Move) -> None:
    """Those outside its levels."""
    definitions = project["defs"]
    _move(project, "backupRelPath", move)
    for tileset in definitions.get("tilesets", ()):
        _move(tileset, "relPath", move)
    for enum in definitions.get("externalEnums", ()):
        _move(enum, "externalRelPath", move)
    entity_fields = {entity["identifier"]: entity["fieldDefs"] for entity in definitions.get("entities", ())}
    for fields in (definitions.get("levelFields", ()), *entity_fields.values()):
        for field in fields:
            if field["__type"] in PATH_TYPES and field.get("defaultOverride"):
                _move(field["defaultOverride"], "params", move)
    for entry in project.get("toc", ()):  # the table of contents repeats some fields of entities
        fields = entity_fields.get(entry["identifier"], ())
        names = [field["identifier"] for field in fields if field["__type"] in PATH_TYPES]
        for instance in entry.get("instancesData", ()):
            for name in names:
                _move(instance["fields"], name, move)


def move_level_paths(level: Json, move: Move) -> None:
    _move(level, "bgRelPath", move)
    _move_fields(level, move)
    for layer in level["layerInstances"] or ():
        _move(layer, "__tilesetRelPath", move)
        for entity in layer.get("entityInstances") or ():
            _move_fields(entity, move)


def _move_fields(owner: Json, move: Move) -> None:
    for field in owner.get("fieldInstances", ()):
        if field["__type"] in PATH_TYPES:
            _move(field, "__value", move)
            for stored in filter(None, field["realEditorValues"]):
                _move(stored, "params", move)


def _move(owner: Json, key: str, move: Move) -> None:
    """The value may be missing, null, a path, or a list of paths and nulls."""
    value = owner.get(key)
    if isinstance(value, str):
        owner[key] = move(value)
    elif isinstance(value, list):
        owner[key] = [move(item) if isinstance(item, str) else item for item in value]
