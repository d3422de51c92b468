"""A design as a file, `pbp-design` 1: JSON with names in place of keys, and nothing removed."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any

from pydantic import ValidationError

from games.custom import checking, limits
from games.custom.design import NO_OUTCOMES, Design, Field, new_key
from games.fields import fold, tidy
from games.refusal import Refusal

FORMAT, VERSION = "pbp-design", 1
FROM_FILE = "file"  # as a design's `start`
_NOT_IN_FILES = {"key", "removed", "former", "start"}
_WORDS = ("kind", "counts", "by", "mood", "bonus", "advantage", "help")  # read in any case
_DEEPEST = 8
_NOT_A_DESIGN = "This is not a design. Choose a file that was saved from the sheet designer."


def write(design: Design) -> str:
    names = {each.key: each.name for each in design.outcomes}

    def plain(field: Field) -> dict[str, Any]:
        data = field.model_dump(
            mode="json", exclude={*_NOT_IN_FILES, "columns", "outcomes"}, exclude_defaults=True
        )
        if field.outcomes == NO_OUTCOMES:
            data["outcomes"] = None
        elif field.outcomes in names:
            data["outcomes"] = names[field.outcomes]
        columns = [plain(column) for column in field.live_columns]
        return data | ({"columns": columns} if columns else {})

    whole = {
        "format": FORMAT,
        "version": VERSION,
        "sections": [
            {"name": section.name, "fields": [plain(field) for field in section.live_fields]}
            for section in design.live_sections
        ],
        "outcomes": [each.model_dump(mode="json", exclude={"key"}) for each in design.outcomes],
        "conditions": [
            each.model_dump(mode="json", exclude=_NOT_IN_FILES, exclude_defaults=True)
            for each in design.live_conditions
        ],
        "mechanics": design.mechanics.model_dump(mode="json"),
    }
    return json.dumps(whole, ensure_ascii=False, indent=2) + "\n"


def read(content: bytes) -> Design:
    if len(content) > limits.FILE_BYTES:
        raise Refusal(f"A design’s file can be {limits.FILE_BYTES // 10**6} MB; this is larger.")
    try:
        data = json.loads(content)
    except json.JSONDecodeError as error:
        if not error.doc.lstrip().startswith("{"):
            raise Refusal(_NOT_A_DESIGN) from None
        where = f"line {error.lineno}, column {error.colno}"
        cause = re.sub("( starting)? at$", "", error.msg)
        raise Refusal(f"The file’s JSON is broken at {where}: {cause}.") from None
    except (ValueError, RecursionError):
        raise Refusal(_NOT_A_DESIGN) from None
    if not isinstance(data, dict) or data.pop("format", None) != FORMAT:
        raise Refusal(_NOT_A_DESIGN)
    if (version := data.pop("version", None)) not in (VERSION, str(VERSION)):
        raise Refusal(
            f"This site reads designs of version {VERSION}, and the file’s is "
            f"{str(version)[:20]}. A later version needs a later release of pbp."
        )
    design = from_plain(data, FROM_FILE)
    checking.check(design)
    return design


def from_plain(data: Mapping[str, Any], start: str) -> Design:
    """A file's contents, with keys given out. It is not checked."""
    tidied = _tidied(dict(data), 0)
    fields = _within(_within([tidied], "sections"), "fields")
    fields += _within(fields, "columns")
    outcomes = _within([tidied], "outcomes")
    for group in (fields, outcomes, *(_within([tidied], of) for of in ("sections", "conditions"))):
        _give_keys(group)
    keys = {fold(str(each.get("name"))): each["key"] for each in outcomes}
    for field in fields:
        _find_outcomes(field, keys)
    try:
        return Design.model_validate(tidied | {"start": start})
    except ValidationError as error:
        raise Refusal(_explained(error, tidied)) from None


def _tidied(value: Any, depth: int, name: str = "") -> Any:
    if depth > _DEEPEST:
        raise Refusal("The file’s parts are nested more deeply than a design’s can be.")
    if isinstance(value, dict):
        inside = {k: v for k, v in value.items() if k not in _NOT_IN_FILES}
        return {k: _tidied(each, depth + 1, k) for k, each in inside.items()}
    if isinstance(value, list):
        if len(value) > limits.FIELDS:
            raise Refusal(f"No design has over {limits.FIELDS} {name[:20]}, as the file does.")
        return [_tidied(each, depth + 1) for each in value]
    if isinstance(value, str):
        return fold(value) if name in _WORDS else tidy(value)
    return str(value) if name == "formula" and type(value) is int else value


def _within(parents: Iterable[dict[str, Any]], name: str) -> list[dict[str, Any]]:
    """What has the wrong shape is left for the types to refuse."""
    lists = [parent[name] for parent in parents if isinstance(parent.get(name), list)]
    return [each for found in lists for each in found if isinstance(each, dict)]


def _give_keys(group: list[dict[str, Any]]) -> None:
    if len(group) > limits.FIELDS:
        raise Refusal(
            f"A design can have {limits.FIELDS} fields and columns, and this has {len(group):,}."
        )
    taken: set[str] = set()
    for each in group:
        each["key"] = new_key(str(each.get("name")), taken)
        taken.add(each["key"])


def _find_outcomes(field: dict[str, Any], keys: Mapping[str, str]) -> None:
    name = field.get("outcomes", "")
    if name is None:
        field["outcomes"] = NO_OUTCOMES
    elif name and isinstance(name, str):
        if fold(name) not in keys:
            raise Refusal(
                f"{str(field.get('name'))[: limits.NAME]}: The file has no set of outcomes "
                f"called “{name[: limits.NAME]}”."
            )
        field["outcomes"] = keys[fold(name)]


def _explained(error: ValidationError, data: Any) -> str:
    """The first fault, placed by the names that the file gives."""
    fault, names = error.errors()[0], []
    for step in fault["loc"][:-1] if fault["type"] == "missing" else fault["loc"]:
        data = data[step]
        if isinstance(step, int):
            named = isinstance(data, dict) and data.get("name")
            names.append(str(named or f"number {step + 1}")[: limits.NAME])
    last = str(fault["loc"][-1])[: limits.NAME] if fault["loc"] else "design"
    words = re.findall("'([a-z]+)'", str(fault.get("ctx", {}).get("expected", "")))
    wanted = {
        "int": "should be a whole number",
        "string": "should be text, in quotes",
        "bool": "should be true or false",
        **dict.fromkeys(("enum", "literal"), f"should be one of {', '.join(words)}"),
    }.get(fault["type"].partition("_")[0], "cannot be read")
    cause = {
        "missing": f"“{last}” is missing",
        "extra_forbidden": f"“{last}” is no part of a design",
        "tuple_type": f"“{last}” should be a list",
        "model_type": "a part should be an object in { }",
    }.get(fault["type"], f"“{last}” {wanted}")
    return f"In the file{''.join(f', under {name}' for name in names)}: {cause}."
