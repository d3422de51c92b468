"""Reads a roll log's JSON strictly, so that no two programs can see different logs in one file."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any, NoReturn, TypeVar

from games.dice.json_stream import Malformed
from games.dice.log import FORMAT, ZERO_HASH, Header

T = TypeVar("T")
Json = dict[str, Any]

HEX_64 = re.compile(r"[0-9a-f]{64}")
SIGNATURE = re.compile(r"[0-9a-f]{128}")
_CAMPAIGN = re.compile(r"[0-9a-f]{32}")
_ROLLER = re.compile(r"[0-9a-f]{16}")
_DASH = re.compile("-")
_KIND = re.compile("open|commit|roll|void|note")
_TIME = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}Z")
_TYPE_NAMES = {int: "a whole number", str: "text", list: "a list", dict: "an object"}


class NotALog(Exception):
    """The file is not a whole roll log, so nothing can be said about its entries."""


class Flaw(Exception):
    """What is wrong with the entry in hand."""


def need(condition: object, flaw: str) -> None:
    if not condition:
        raise Flaw(flaw)


def typed(holder: Json, key: str, kind: type[T]) -> T:
    value = holder.get(key)
    if type(value) is not kind:  # not isinstance, to which True is a whole number
        raise Flaw(f"its “{key}” is not {_TYPE_NAMES[kind]}")
    return value


def spelt(holder: Json, key: str, pattern: re.Pattern[str]) -> str:
    value = typed(holder, key, str)
    if not pattern.fullmatch(value):
        raise Flaw(f"its “{key}” is malformed")
    return value


def pair(value: object, what: str) -> tuple[int, int]:
    if not isinstance(value, list) or [type(item) for item in value] != [int, int]:
        raise Flaw(f"{what} is not a pair of whole numbers")
    return value[0], value[1]


def unrepeated(pairs: list[tuple[str, Any]]) -> Json:
    holder = dict(pairs)
    need(len(holder) == len(pairs), "repeats a key")
    return holder


def _no_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not a number")


DECODER = json.JSONDecoder(object_pairs_hook=unrepeated, parse_constant=_no_constant)


@contextmanager
def reading(what: str) -> Iterator[None]:
    """Puts whatever is wrong with some JSON into words."""
    try:
        yield
    except Flaw as flaw:
        raise Flaw(f"{what} {flaw}") from None
    except Malformed as error:
        raise Flaw(f"{what} is not JSON ({error})") from None
    except json.JSONDecodeError as error:
        raise Flaw(f"{what} is not JSON (line {error.lineno}, column {error.colno})") from None
    except (ValueError, RecursionError):
        raise Flaw(f"{what} cannot be read as JSON in UTF-8") from None


def _object(text: str | bytes, what: str) -> Json:
    with reading(what):
        if isinstance(text, bytes):
            text = text.decode(json.detect_encoding(text), "surrogatepass")
        value = DECODER.decode(text)
        if not isinstance(value, dict):
            raise Flaw("is not a JSON object")
    return value


def read_file(text: str | bytes) -> tuple[str, list[object]]:
    """The campaign's id and its entries, not yet checked."""
    try:
        log = _object(text.removeprefix("\ufeff") if isinstance(text, str) else text, "it")
    except Flaw as flaw:
        raise NotALog(str(flaw)) from None
    return read_outline(log)


def read_outline(log: Json) -> tuple[str, list[object]]:
    """Of its entries, this needs only the first."""
    try:
        need(log.get("format") == FORMAT, f"its “format” is not {FORMAT}")
        campaign, entries = spelt(log, "campaign", _CAMPAIGN), typed(log, "entries", list)
        need(entries, "it has no entries")
        first = entries[0] if isinstance(entries[0], dict) else {}
        if type(first.get("n")) is int and first["n"] > 0 and first.get("prev") != ZERO_HASH:
            raise Flaw("it is only the tail of one; download it again without “?from=”")
    except Flaw as flaw:
        raise NotALog(str(flaw)) from None
    return campaign, entries


def read_header(campaign: str, entry: Json) -> Header:
    kind = spelt(entry, "kind", _KIND)
    time = spelt(entry, "time", _TIME)
    try:
        datetime.fromisoformat(time)
    except ValueError:
        raise Flaw("its “time” is not a real time") from None
    return Header(
        campaign=campaign,
        n=typed(entry, "n", int),
        prev=spelt(entry, "prev", HEX_64),
        time=time,
        kind=kind,
        roller=spelt(entry, "roller", _DASH if kind == "open" else _ROLLER),
        next=spelt(entry, "next", HEX_64 if kind in ("commit", "roll") else _DASH),
        digest=spelt(entry, "digest", HEX_64),
    )


def read_body(body: str) -> Json:
    return _object(body, "its body")
