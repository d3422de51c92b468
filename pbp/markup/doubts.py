"""Tags that look meant to hide something but would not, and what to tell their writer."""

import re

from games.refusal import Refusal
from pbp.markup import tags
from pbp.markup.languages import Phrasebook
from pbp.markup.limits import refuse, shown
from pbp.markup.people import Roster
from pbp.markup.tags import Tag

AS_TEXT = "To show a tag as text, put it between `backticks`."
_HIDES_ELSEWHERE = {"dm", "pm", "to", "hide", "hidden", "notes", "gms", "gmonly", "gmnote"}
_SPOILERS_ELSEWHERE = {"sp", "spoil", "spoilertag"}
_FILLER = re.compile(r"^[-_:, ]*+(?:(?:to|for) |only$)?", re.I)  # [whisper to Bob], [GM only]


def not_a_secret(typed: str, meant: str) -> Refusal:
    return refuse(
        f"{shown(typed)} is not a tag, so everyone would see what it holds. "
        f"For a secret, write [{meant}=Name]…[/{meant}]. {AS_TEXT}"
    )


def not_a_spoiler(typed: str) -> Refusal:
    return refuse(
        f"{shown(typed)} is not part of a whole spoiler, so its text would show. Write "
        f"[spoiler]…[/spoiler], [spoiler=Title]…[/spoiler], ||…|| or >!…!<. {AS_TEXT}"
    )


def not_a_language(typed: str) -> Refusal:
    return refuse(
        f"{shown(typed)} is not a whole language tag, so everyone would see what it holds. "
        f"Write [language=Name]…[/language]. {AS_TEXT}"
    )


def check_not_meant_as_secret(tag: Tag, roster: Roster) -> None:
    meant = tag.name if tag.name in tags.SECRETS else tags.misspelt_secret(tag.name)
    if tag.value is not None:
        suspect = bool(meant) or roster.names_anyone(tag.value)
    else:
        names = _FILLER.sub("", tag.words)
        suspect = bool(meant) and (not names or roster.names_anyone(names))
    if suspect or (tag.closing and tag.name in _HIDES_ELSEWHERE):
        raise not_a_secret(tag.typed, meant or "private")


def check_not_meant_as_language(tag: Tag, languages: Phrasebook) -> None:
    """As `[speak=Elvish]`, `[/Elvish]` and `[language Elvish]` are."""
    if tag.closing or tag.value is not None:
        name = tag.name if tag.closing else tag.argument
    else:
        name = _FILLER.sub("", tag.words) if tags.one_edit(tag.name, tags.LANGUAGE) else ""
    if name and languages.has(name):
        raise not_a_language(tag.typed)


def about(tag: Tag) -> Refusal | None:
    """For an unknown tag that is meant as a language or a spoiler."""
    whole = tag.closing or tag.value is not None
    if tags.one_edit(tag.name, "language") and (whole or not tag.words):
        return not_a_language(tag.typed)
    if tag.name == "lang" and whole:
        return not_a_language(tag.typed)
    if tag.name in tags.SPOILERS and not tag.words.startswith(":"):  # not [Spoiler: it ends]
        return not_a_spoiler(tag.typed)
    if tag.closing and tag.name in _SPOILERS_ELSEWHERE:
        return not_a_spoiler(tag.typed)
    misspelt = tags.one_edit(tag.name, "spoiler") or tags.one_edit(tag.name, "ispoiler")
    if misspelt and (whole or not (tag.words or tag.name == "spoiled")):
        return not_a_spoiler(tag.typed)
    return None
