"""Writes the page's types from the Pydantic models: `python -m tests.lab.wire_types`."""

import json
from pathlib import Path
from typing import get_args

from pydantic.json_schema import models_json_schema

from pondlife import lab, viewer
from pondlife.lab.search import messages, profiles
from pondlife.lab.server import declarations, thumbnails
from pondlife.lab.survey import messages as survey
from pondlife.lab.world import commands, updates
from pondlife.viewer import commands as viewing
from pondlife.viewer import updates as told
from pondlife.viewer.declarations import Description
from pondlife.viewer.recorded.messages import Recording, Still

UNIONS = {"Command": get_args(commands.Command), "Notice": get_args(updates.Notice)}
TO_SERVER = [*UNIONS["Command"], survey.SurveyRequest, survey.MapRequest]
TO_PAGE = [*UNIONS["Notice"], told.Frame, updates.StoredWorlds, declarations.Declarations, thumbnails.FlatAnimation]
TO_PAGE += [messages.SearchStatus, messages.RuleMap, messages.PlanForms, messages.ObjectPage]
TO_PAGE += [profiles.RuleList, profiles.Profile, survey.MapPiece]
VIEWER_UNIONS = {"Command": get_args(viewing.Command), "Notice": get_args(told.Notice)}
TO_VIEWER = [*VIEWER_UNIONS["Notice"], told.Frame, Description, Recording, Still]
FILES = {
    Path(lab.__file__).with_name("static") / "js" / "wire.d.ts": (TO_SERVER, TO_PAGE, UNIONS),
    Path(viewer.__file__).with_name("static") / "js" / "wire.d.ts": (
        VIEWER_UNIONS["Command"],
        TO_VIEWER,
        VIEWER_UNIONS,
    ),
}


def spell(schema):
    if "$ref" in schema:
        return schema["$ref"].rpartition("/")[2]
    if "anyOf" in schema:
        return " | ".join(dict.fromkeys(map(spell, schema["anyOf"])))
    if "const" in schema or "enum" in schema:
        return " | ".join(map(json.dumps, schema.get("enum", [schema.get("const")])))
    if schema["type"] == "array":
        return f"{spell(schema.get('items') or schema['prefixItems'][0])}[]"
    if schema["type"] == "object":
        return f"Record<string, {spell(schema['additionalProperties'])}>"
    return "number" if schema["type"] == "integer" else schema["type"]


def declarations_text(sent, received, unions):
    lines = ["// Generated from the Pydantic models by `python -m tests.lab.wire_types`."]
    for models, mode in ((sent, "validation"), (received, "serialization")):
        for name, schema in models_json_schema([(model, mode) for model in models])[1]["$defs"].items():
            given = schema["properties"] if mode == "serialization" else schema.get("required", ())
            lines.append(f"\nexport interface {name} {{")
            lines += [
                f"  {key}{'' if key in given else '?'}: {spell(value)};" for key, value in schema["properties"].items()
            ]
            lines.append("}")
    for name, members in unions.items():
        lines.append(f"\nexport type {name} = {' | '.join(member.__name__ for member in members)};")
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    for path, models in FILES.items():
        path.write_text(declarations_text(*models), encoding="utf-8")
