from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from django.core import signing
from django.http import QueryDict
from pydantic import ValidationError

from games import core, fields, sections
from games.carrying_over import carry_over
from games.refusal import Refusal
from pbp.campaigns.models import Campaign
from pbp.merge import ConflictError, merge
from pbp.state import stored
from pbp.web.characters.clashes import as_sent, clash
from pbp.web.play.forms import GameForm, answers_in

_SALT = "sheet"


class SheetEditor:
    """A sheet's form. It carries the sheet that it began from, to save only its own changes."""

    def __init__(
        self, campaign: Campaign, name: str, sheet: core.Stored, *, npc: bool, part: str = ""
    ) -> None:
        """With `part`, it asks only for the section, group or field that it names."""
        self.game, self.name, self.base, self.npc = campaign.rulebook, name, sheet, npc
        self.part = part
        self.settings = self.game.settings_type.model_validate(campaign.rules)

    def resume(self, sent: QueryDict) -> None:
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
    def layout(self) -> fields.Layout:
        if not self.part:
            return self._whole
        found = sections.part(self._whole, self.part)
        if isinstance(found, fields.Group):  # its heading is already on the page
            found = replace(found, title="")
        return [found] if found else []

    @property
    def title(self) -> str:
        found = sections.part(self._whole, self.part) if self.part else None
        return found.title if isinstance(found, fields.Group) else ""

    @property
    def _whole(self) -> fields.Layout:
        return sections.named(self.name, self.game.sheet_fields(self.base, npc=self.npc))

    def read(self, sent: QueryDict) -> tuple[str, core.Stored]:
        whole, given = self._whole, answers_in(sent)
        asked = {field.name: given.get(field.name, []) for field in fields.flatten(self.layout)}
        name, edited = self._read(whole, asked)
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
        began, typed = fields.prefilled(self.layout), answers_in(sent)
        self.name, self.base = name, current
        now = fields.prefilled(self.layout)
        carried = carry_over(began, typed, now)
        return as_sent(carried.answers), clash(moved.message, carried, typed, now)

    def form(self, sent: QueryDict | None, refusal: Refusal | None) -> GameForm:
        return GameForm(self.layout, sent, refusal, prefix=self.part or "sheet")
