"""A character in the making: the sheet that it began from, and the answers to each step so far."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

from games import fields, sections
from games.core import AnyGame, Stored
from games.fields import Answers, Group
from games.refusal import Refusal


@dataclass(frozen=True, slots=True)
class Step:
    group: Group
    refusal: Refusal | None  # why its answers cannot stand; the sheet goes on without them

    @property
    def key(self) -> str:
        return self.group.key

    def answers(self, changes: Answers) -> dict[str, list[str]]:
        """Every field's answer, given those that differ from what it is prefilled with."""
        usual = fields.prefilled([self.group])
        return {name: list(changes.get(name, answer)) for name, answer in usual.items()}

    def changes(self, answers: Answers) -> dict[str, list[str]]:
        """Only these are kept, so that an untouched field follows the earlier steps."""
        return {
            name: list(answers.get(name, ()))
            for name, usual in fields.prefilled([self.group]).items()
            if not fields.same(answers.get(name, ()), usual)
        }


@dataclass(frozen=True, slots=True)
class Made:
    name: str
    sheet: Stored
    steps: tuple[Step, ...]


def made(
    game: AnyGame,
    settings: Stored,
    name: str,
    sheet: Stored,
    changes: Mapping[str, Answers],
    *,
    npc: bool,
) -> Made:
    """Each step is asked of the sheet as the earlier ones left it, so sending it twice is safe."""
    done: dict[str, Step] = {}
    while True:
        layout = game.sheet_fields(sheet, npc=npc)
        whole = sections.named(name, layout)
        group = next((each for each in sections.steps(whole) if each.key not in done), None)
        if group is None:
            sheet = _with_unasked(game, settings, sheet, changes)
            return Made(name, sheet, tuple(done.values()))
        answers, refusal = Step(group, None).answers(changes.get(group.key, {})), None
        asked = whole if sections.NAME in answers else layout
        try:
            values = fields.read(asked, fields.prefilled(asked) | answers)
            sheet = game.read_sheet_under(settings, sheet, values)
            name = values.text(sections.NAME) or name
        except Refusal as refused:
            refusal = refused
        done[group.key] = Step(group, refusal)


def _with_unasked(
    game: AnyGame, settings: Stored, sheet: Stored, changes: Mapping[str, Answers]
) -> Stored:
    """What was typed in a field that has since left the form is kept, for when it comes back."""
    typed = {name: answer for step in changes.values() for name, answer in step.items()}
    for field in fields.flatten(game.unasked_fields(sheet)):
        if field.name in typed:
            with suppress(Refusal):
                sheet = game.read_sheet_under(settings, sheet, fields.read([field], typed))
    return sheet
