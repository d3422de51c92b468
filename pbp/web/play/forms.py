"""A game's fields, bound to what was typed so that a template can draw them."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property

from django.http import QueryDict
from pydantic import TypeAdapter, ValidationError

from games import core, fields, rows
from games.refusal import BadFields, Refusal
from pbp.queries.scene import Move

PREFIX = "f-"  # keeps a game's field names apart from the site's
_SHOWN = TypeAdapter(dict[str, list[str]])


def answers_in(sent: QueryDict) -> dict[str, list[str]]:
    ours = ((name, values) for name, values in sent.lists() if name.startswith(PREFIX))
    answers = rows.gathered({name.removeprefix(PREFIX): values for name, values in ours})
    try:
        return fields.Returned(answers, _SHOWN.validate_json(sent.get("shown", "")))
    except ValidationError:  # a script's form, in which every answer is meant
        return answers


@dataclass
class Bound:
    """A field or a group, with its answers and its error."""

    item: fields.Field | fields.Group
    id: str = ""
    name: str = ""
    answers: list[str] = field(default_factory=list)
    error: str = ""
    children: list[Bound] = field(default_factory=list)
    open: bool = False  # a folded group opens on an error or a changed answer

    @property
    def value(self) -> str:
        return self.answers[0] if self.answers else ""


class GameForm:
    def __init__(
        self,
        layout: fields.Layout,
        sent: QueryDict | None = None,
        refusal: Refusal | None = None,
        *,
        prefix: str,
    ) -> None:
        self.layout, self.refusal, self.prefix = layout, refusal, prefix
        self.answers = (
            fields.prefilled(layout)
            if sent is None
            else fields.brought_up_to_date(layout, answers_in(sent))
        )
        self.body = "" if sent is None else sent.get("body", "")
        self.nonce = "" if sent is None else sent.get("nonce", "")
        self.errors = {refusal.field: refusal.message} if refusal else {}
        if isinstance(refusal, BadFields):
            self.errors = refusal.errors

    @cached_property
    def items(self) -> list[Bound]:
        return [self._bind(item) for item in self.layout]

    def _bind(self, item: fields.Field | fields.Group) -> Bound:
        if isinstance(item, fields.Group):
            children = [self._bind(child) for child in item.fields]
            return Bound(item, children=children, open=any(child.open for child in children))
        answers = self.answers.get(item.name, [])
        error = self.errors.get(item.name, "")
        touched = not fields.same(answers, item.prefilled())
        name = PREFIX + item.name
        return Bound(
            item, f"{self.prefix}-{item.name}", name, answers, error, open=bool(error) or touched
        )


class OfferForm(GameForm):
    def __init__(
        self,
        offer: core.Offer,
        sent: QueryDict | None = None,
        refusal: Refusal | None = None,
        *,
        prefix: str,
    ) -> None:
        super().__init__(offer.fields, sent, refusal, prefix=prefix)
        self.offer = offer

    @property
    def shown(self) -> str:
        """What the form is prefilled with, which it sends back: see `fields.outdated`."""
        given = {
            name: answer for name, answer in fields.prefilled(self.layout).items() if any(answer)
        }
        return _SHOWN.dump_json(given).decode()

    @cached_property
    def preview(self) -> core.Preview | None:
        if self.offer.preview is None:
            return None
        try:
            return self.offer.preview(fields.read(self.layout, self.answers, narrated=True))
        except Refusal as refusal:
            # An untouched form is not yet wrong.
            untouched = self.answers == fields.prefilled(self.layout)
            return core.Preview([] if untouched or self.refusal else [refusal.message])


class MoveForm(OfferForm):
    def __init__(
        self,
        move: Move,
        sent: QueryDict | None = None,
        refusal: Refusal | None = None,
        *,
        prefix: str,
    ) -> None:
        super().__init__(move.offer, sent, refusal, prefix=prefix)
        self.move = move
