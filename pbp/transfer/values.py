"""Checking one imported value against its column. A bad one raises ValueError."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.core.exceptions import ValidationError
from django.db import models
from pydantic import AwareDatetime, TypeAdapter

from games import clocks
from pbp.markup import Person
from pbp.notebook.ownership import Secret

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_ESCAPED_NUL = re.compile(r"(?<!\\)(?:\\\\)*\\u0000")
_AUDIENCE = re.compile(r"(,(([0-9]{1,9}|g),)*)?")
_SPELLINGS = {
    "audience": _AUDIENCE,
    "answered": _AUDIENCE,
    "key": re.compile("[a-z0-9]+"),
    "page_audience": _AUDIENCE,
    "made_for": _AUDIENCE,
    "picture": re.compile("[a-z0-9]*"),
    "portrait": re.compile("[a-z0-9]*"),
    "roller": re.compile("[0-9a-f]{16}|-"),
    "spared": _AUDIENCE,
    "slug": re.compile("[a-z0-9_-]+"),
}


@dataclass
class _Edit:
    audience: str
    gm: str
    at: AwareDatetime


_NUMBERS = TypeAdapter(list[int])
_SHAPES: dict[str, TypeAdapter[Any]] = {
    "ask_seats": _NUMBERS,
    "characters": _NUMBERS,
    "clocks": clocks.SHAPE,
    "edits": TypeAdapter(list[_Edit]),
    "languages": TypeAdapter(list[str]),
    "marks": TypeAdapter(list[tuple[int, int, int, int]]),
    "mentions": _NUMBERS,
    "named": TypeAdapter(list[tuple[int, int, int]]),
    "names": TypeAdapter(dict[str, Person]),
    "orders": TypeAdapter(list[str]),
    "secrets": TypeAdapter(list[Secret]),
    "within": _NUMBERS,
}


def need(condition: object, flaw: str) -> None:
    if not condition:
        raise ValueError(flaw)


def whole(value: Any, most: int = 2**63 - 1) -> int:
    need(type(value) is int and 0 <= value <= most, "is not a whole number in range")
    return int(value)


def _text(field: models.Field[Any, Any], value: Any) -> str:
    need(isinstance(value, str) and not _UNSTORABLE.search(value), "is not text")
    if isinstance(field, models.CharField) and len(value) > (field.max_length or 0):
        raise ValueError(f"is longer than {field.max_length} characters")
    spelling = _SPELLINGS.get(field.name)
    need(spelling is None or spelling.fullmatch(value), "is malformed")
    return str(value)


def _time(value: Any) -> datetime:
    need(isinstance(value, str), "is not a time")
    time = datetime.fromisoformat(value)
    need(time.tzinfo and 1970 <= time.year < 9000, "is not a time with a zone, since 1970")
    return time


def _json(field: models.Field[Any, Any], value: Any) -> Any:
    need(field.default not in (list, dict) or type(value) is field.default, "has the wrong shape")
    if value:
        text = json.dumps(value, ensure_ascii=False, allow_nan=False)
        need(not (_UNSTORABLE.search(text) or _ESCAPED_NUL.search(text)), "holds broken text")
        if shape := _SHAPES.get(field.name):
            shape.validate_json(text, strict=True)
    return value


def checked(field: models.Field[Any, Any], value: Any) -> Any:
    if value is None:
        need(field.null, "is missing")
        return None
    if field.choices and value not in [choice for choice, _ in field.flatchoices]:
        need(field.blank and value == "", "is not one of its choices")
    if isinstance(field, (models.CharField, models.TextField)):
        return _text(field, value)
    if isinstance(field, (models.BigIntegerField, models.ForeignKey)):
        return whole(value)
    if isinstance(field, models.IntegerField):
        return whole(value, 10**9)
    if isinstance(field, models.BooleanField):
        need(type(value) is bool, "is not true or false")
        return value
    if isinstance(field, models.DateTimeField):
        return _time(value)
    if isinstance(field, models.JSONField):
        return _json(field, value)
    try:
        return field.to_python(value)
    except (ValidationError, TypeError):
        raise ValueError("is of the wrong kind") from None
