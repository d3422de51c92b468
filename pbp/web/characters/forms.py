from __future__ import annotations

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from django.contrib import messages
from django.core import signing
from django.http import HttpRequest, QueryDict
from pydantic import ValidationError

from games import core, fields, sections
from games.carrying_over import carry_over_in
from games.refusal import Refusal
from games.words import listed
from pbp.campaigns.models import Campaign
from pbp.merge import ConflictError, merge
from pbp.state import stored
from pbp.web.characters import formatted
from pbp.web.characters.clashes import as_sent, clash
from pbp.web.play.forms import GameForm, answers_in

_SALT = "sheet"


def tell_of_unseen(request: HttpRequest, names: Sequence[str]) -> None:
    """After a save, since the sheet will show nothing of what went into these fields."""
    if names:
        messages.info(
            request,
            f"The GM has removed {listed(names)} from the sheet. What you entered is kept, and "
            f"will be there if the GM brings {'them' if names[1:] else 'it'} back.",
        )


class SheetEditor:
    """A sheet's form. It carries the sheet that it began from, to save only its own changes."""

    def __init__(
        self, campaign: Campaign, name: str, sheet: core.Stored, *, npc: bool, part: str = ""
    ) -> None:
        """With `part`, it asks only for the section, group or field that it names."""
        self.game, self.name, self.base, self.npc = campaign.rulebook, name, sheet, npc
        self.part = part
        self._sent: set[str] = set()  # its fields' names, if the game's form can change
        self.settings = self.game.settings_type.model_validate(campaign.rules)

    def expect(self, sent: QueryDict) -> None:
        self._sent = set(answers_in(sent) if self.game.form_changes else ())

    def resume(self, sent: QueryDict) -> None:
        self.expect(sent)
        try:
            data = signing.loads(sent.get("base", ""), salt=_SALT + self.game.key)
        except signing.BadSignature:
            return
        self.base = self.game.sheet_type.model_validate(data)
        self.name = sent.get("named", self.name)

    @property
    def signed_base(self) -> str:
        return signing.dumps(stored(self.base), salt=_SALT + self.game.key, compress=True)

    @property
    def shown(self) -> str:
        """The numbers as drawn, since a change of design can alter how the same sheet reads."""
        numbers = [f for f in fields.flatten(self.layout) if isinstance(f, fields.Number)]
        return json.dumps(fields.prefilled(numbers))

    @property
    def layout(self) -> fields.Layout:
        """With any field that was sent, and has since been removed or moved to another part."""
        whole = self._whole
        if not self.part:
            return whole
        found = sections.part(whole, self.part)
        if isinstance(found, fields.Group):  # its heading is already on the page
            found = replace(found, title="")
        own = [found] if found else []
        strays = self._sent - {field.name for field in fields.flatten(own)}
        return [*own, *(field for field in fields.flatten(whole) if field.name in strays)]

    @property
    def long_text(self) -> str:
        """The name of a formatted text that is edited alone, and so keeps a draft."""
        first, *others = fields.flatten(self.layout)
        alone = self.part and not others and isinstance(first, fields.Text) and first.formatted
        return first.name if alone else ""

    @property
    def title(self) -> str:
        found = sections.part(self._whole, self.part) if self.part else None
        return found.title if isinstance(found, fields.Group) else ""

    @property
    def _whole(self) -> fields.Layout:
        asked = sections.named(self.name, self.game.sheet_fields(self.base, npc=self.npc))
        unasked = fields.flatten(self.game.unasked_fields(self.base) if self._sent else ())
        return [*asked, *(field for field in unasked if field.name in self._sent)]

    def _answers(self, sent: QueryDict) -> fields.Answers:
        given = answers_in(sent)
        if not self.game.form_changes:
            return dict(given)
        drawn = given.shown if isinstance(given, fields.Returned) else {}
        untouched = {name for name in drawn if fields.same(given.get(name, ()), drawn[name])}
        return fields.prefilled(self.layout) | {
            n: a for n, a in given.items() if n not in untouched
        }

    def read(self, sent: QueryDict) -> tuple[str, core.Stored]:
        whole, layout, given = self._whole, self.layout, self._answers(sent)
        asked = {field.name: list(given.get(field.name, ())) for field in fields.flatten(layout)}
        name, edited = self._read(whole, asked)
        if refusal := formatted.refusal_of(layout, asked):
            raise refusal
        if self.part:
            # Reading a form may tidy other sections, as when a name takes a suggestion's spelling.
            with suppress(Refusal, ConflictError, ValidationError):
                untouched = self._read(whole, {})[1]
                only = merge(stored(self.base), stored(untouched), stored(edited))
                edited = self.game.sheet_type.model_validate(only)
        return name, edited

    def _read(self, whole: fields.Layout, asked: dict[str, list[str]]) -> tuple[str, core.Stored]:
        values = fields.read(whole, fields.prefilled(whole) | asked)
        return values.text("name"), self.game.read_sheet_under(self.settings, self.base, values)

    def rebased(
        self, sent: QueryDict, name: str, current: core.Stored, moved: Refusal
    ) -> tuple[QueryDict, Refusal]:
        """Move on to the current sheet, keeping only the answers that the player changed."""
        began, typed = fields.prefilled(self.layout), self._answers(sent)
        self.name, self.base = name, current
        now = fields.prefilled(self.layout)
        carried = carry_over_in(self.layout, began, typed, now)
        return as_sent(carried.answers), clash(moved.message, carried, typed, now)

    def form(self, sent: QueryDict | None, refusal: Refusal | None) -> GameForm:
        if sent is not None and self.game.form_changes:
            sent = as_sent(self._answers(sent))
        return GameForm(self.layout, sent, refusal, prefix=self.part or "sheet")
