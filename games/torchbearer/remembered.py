"""What an import checks in a party's deeds and calls, whose types say little."""

from collections.abc import Callable
from functools import cache
from types import GenericAlias
from typing import Any, get_type_hints

from pydantic import BaseModel, TypeAdapter

from games.references import Known, check, is_character, need
from games.torchbearer.sheet import Rating, Sheet

RULES: dict[str, Callable[..., Any]] = {}  # by their deeds' kinds. `deeds.recorded` fills it
_NUMBERS = ("ob", "dice", "plus", "minus")  # in a call's form


@cache
def _arguments(kind: str) -> TypeAdapter[Any]:
    _, *hints, _ = get_type_hints(RULES[kind], include_extras=True).values()  # less the tables
    shape: Any = GenericAlias(tuple, tuple(hints))
    return TypeAdapter(shape)


def check_deeds(deeds: dict[str, Any], known: Known, party: type[BaseModel]) -> None:
    for key, deed in deeds.items():
        need(key.partition(" ")[0].isdecimal(), f"{key!r} has no place")
        need(deed.kind in RULES, f"{deed.kind!r} is unknown")
        read = _arguments(deed.kind).validate_python(deed.args, context=known)
        need(read == deed.args, f"{key!r} has a number as text")
        for name, value in deed.saw.items():
            _check_reading(name, value, known, party)


def _check_reading(name: str, value: Any, known: Known, party: type[BaseModel]) -> None:
    """The names are those of `readings.py`."""
    owner, _, rest = name.partition(".")
    field = rest.partition(".")[0]
    if not owner.isdigit():
        check(party, {name: value}, known)
        return
    is_character(owner, known)
    if field == "rating":
        check(Rating, value, known)
    elif field == "stock":
        need(type(value) is int and 0 <= value < 10**4, f"{name!r} is not a count")
    else:
        check(Sheet, {field: value}, known)


def check_calls(calls: dict[str, dict[str, list[str]]], known: Known) -> None:
    for test, answers in calls.items():
        need(test.isdecimal(), f"{test!r} is not a test’s number")
        need(answers.get("skill"), "a call has no skill")
        need(answers.get("ob") or answers.get("against"), "a call has no Ob or opponent")
        for name, given in answers.items():
            for each in given:
                if name in ("who", "also", "against"):
                    is_character(each, known)
                elif name.removeprefix("their_") in _NUMBERS:
                    int(each)
