from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from django import forms
from django.core import signing
from django.http import QueryDict
from django.utils.text import slugify
from pydantic import ValidationError

from games import core, fields
from games.refusal import Refusal
from pbp.campaigns.models import Campaign
from pbp.state import stored
from pbp.web.fields import LineField
from pbp.web.play.forms import PREFIX, GameForm, answers_in

_SALT = "sheet"


class QuickNpcForm(forms.Form):
    name = LineField(max_length=80)
    number = forms.IntegerField(min_value=0, max_value=99)

    def __init__(self, data: Any, game: core.AnyGame) -> None:
        super().__init__(data, auto_id="npc-%s")
        self.game = game
        self.fields["number"].label = game.npc_number

    def sheet(self) -> core.Stored:
        number = self.cleaned_data["number"]
        try:
            sheet: core.Stored = self.game.quick_npc(number)
            stored(sheet)
        except ValidationError as error:
            raise Refusal(f"{number} is out of range for this game.", "number") from error
        return sheet


def _parts(layout: fields.Layout, name: str) -> Iterator[fields.Field | fields.Group]:
    for item in layout:
        if not isinstance(item, fields.Group):
            if item.name == name:
                yield item
        elif slugify(item.title) == name:
            yield replace(item, folded=False)
        else:
            yield from _parts(item.fields, name)


class SheetEditor:
    """A sheet's form. It carries the sheet that it began from, to save only its own changes."""

    def __init__(
        self, campaign: Campaign, name: str, sheet: core.Stored, *, npc: bool, part: str = ""
    ) -> None:
        """With `part`, it asks only for the field of that name, or the group of that title."""
        self.game, self.name, self.base, self.npc = campaign.rulebook, name, sheet, npc
        self.part = part
        self.settings = self.game.settings_type.model_validate(campaign.rules)

    def resume(self, sent: QueryDict) -> None:
        try:
            data = signing.loads(sent.get("base", ""), salt=_SALT + self.game.key)
        except signing.BadSignature:
            return
        self.base = self.game.sheet_type.model_validate(data)

    @property
    def signed_base(self) -> str:
        return signing.dumps(stored(self.base), salt=_SALT + self.game.key, compress=True)

    @property
    def layout(self) -> fields.Layout:
        return list(_parts(self._whole, self.part))[:1] if self.part else self._whole

    @property
    def _whole(self) -> fields.Layout:
        name = fields.Text("name", "Name", initial=self.name, required=True, limit=80)
        return [name, *self.game.sheet_fields(self.base, npc=self.npc)]

    def read(self, sent: QueryDict) -> tuple[str, core.Stored]:
        whole, given = self._whole, answers_in(sent)
        asked = {field.name: given.get(field.name, []) for field in fields.flatten(self.layout)}
        values = fields.read(whole, fields.prefilled(whole) | asked)
        return values.text("name"), self.game.read_sheet_under(self.settings, self.base, values)

    def rebased(self, sent: QueryDict, current: core.Stored) -> QueryDict:
        """Move on to the current sheet, keeping only the answers that the player changed."""
        began, typed = fields.prefilled(self.layout), answers_in(sent)
        self.base = current
        kept = QueryDict(mutable=True)
        for name, now in fields.prefilled(self.layout).items():
            mine = typed.get(name, [])
            touched = " ".join(mine).split() != " ".join(began.get(name, [])).split()
            kept.setlist(PREFIX + name, mine if touched else now)
        return kept

    def form(self, sent: QueryDict | None, refusal: Refusal | None) -> GameForm:
        return GameForm(self.layout, sent, refusal, prefix=self.part or "sheet")
