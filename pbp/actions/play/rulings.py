"""Ruling on several tests at once, under one piece of narration."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NoReturn

from games import fields, moves
from games.refusal import BadFields, Refusal
from games.words import count
from pbp import ledger, markup
from pbp.actions.play.moves import CHANGED, GONE, check_choices, check_no_roll_tags, make_move
from pbp.actions.play.record import refresh, scene_for
from pbp.actions.posts import posting
from pbp.actions.waits import steps
from pbp.campaigns.verbs import Verb
from pbp.ledger import Act
from pbp.queries import rulings
from pbp.queries.rulings import Matter, Rulings
from pbp.queries.scene import Move
from pbp.threads.models import Thread

ONE_ROLL = "Only one of these can roll dice at a time. Leave this one for later."


class _WouldRoll(Exception):
    pass


class _NoDice:
    """A rule refuses before it rolls, so a move that gets as far as these dice is sound."""

    def roll(self, *args: Any, **options: Any) -> NoReturn:
        raise _WouldRoll


@dataclass
class _Ruling:
    matter: Matter
    move: Move
    answers: fields.Answers

    def refused(self, refusal: Refusal) -> BadFields:
        """With each fault at its own field of the one form."""
        faults = refusal.errors if isinstance(refusal, BadFields) else {}
        asked = {field.name for field in fields.flatten(self.move.offer.fields)}
        placed = {
            self.matter.prefix(self.move) + name if name in asked else self.matter.name: message
            for name, message in (faults or {refusal.field: refusal.message}).items()
        }
        refused = BadFields(placed)
        refused.message = f"{self.matter.title}: {refusal.message} Nothing was posted."
        return refused


def _chosen(move: Rulings, answers: fields.Answers) -> Iterator[_Ruling]:
    shown = answers.shown if isinstance(answers, fields.Returned) else None
    for matter in move.matters:
        token = next(iter(answers.get(matter.name, ())), "")
        if not token:
            continue
        picked = next((each for each in matter.moves if each.token == token), None)
        if picked is None:
            raise Refusal(f"{matter.title}: choose one of the options shown.", matter.name)
        own = _without(matter.prefix(picked), answers)
        if shown is not None:
            own = fields.Returned(own, _without(matter.prefix(picked), shown))
        check_choices(picked, own)
        yield _Ruling(matter, picked, own)


def _without(prefix: str, answers: fields.Answers) -> dict[str, list[str]]:
    return {n.removeprefix(prefix): list(a) for n, a in answers.items() if n.startswith(prefix)}


def _make(act: Act, thread: Thread, ruling: _Ruling, *, narrated: bool, dice: bool) -> bool:
    """False if it needs dice and may have none."""
    act.campaign.refresh_from_db()
    thread.refresh_from_db()
    move = scene_for(act, thread).find(act.viewer, ruling.move.token)
    if move is None:
        if ruling.move.offer.fields:
            raise ruling.refused(Refusal("An earlier ruling settles this. Leave it for later."))
        return True  # such as a pass that stands once the next test is called
    # An untouched number follows what earlier rulings did. A choice stays as the GM saw it.
    moved = fields.outdated(move.offer.fields, ruling.answers)
    following = [each for each in moved if isinstance(each, fields.Number | fields.Text)]
    answers = fields.returned(move.offer.fields, {**ruling.answers, **fields.prefilled(following)})
    try:
        moves.play(move.offer, answers, _NoDice(), narrated=narrated)
    except _WouldRoll:
        if not dice:
            return False
    except Refusal as refusal:
        raise ruling.refused(refusal) from refusal
    # An event of its own, so that each can be undone by itself.
    by = replace(act.submission, once="", draft="", at=act.now)
    act.event.result = make_move(by, thread, move.token, answers, narrated=narrated).result
    return True


@ledger.records(Verb.RULE_ON_ALL, gm=True)
def rule_on_all(
    act: Act,
    thread: Thread,
    answers: fields.Answers,
    prose: markup.Parsed | None = None,
    stamp: str | None = None,
) -> None:
    """All the rulings are made, or none.

    A seed serves one entry of the log, so only one may roll. It goes last, since a refusal after
    its dice would be a way to shop for them.
    """
    posting.check_may_post(act, thread)
    check_no_roll_tags(prose)
    move = rulings.on_all(scene_for(act, thread), act.viewer)
    if move is None:
        raise Refusal(GONE)
    if stamp not in (None, move.stamp):
        raise Refusal(CHANGED)
    chosen = list(_chosen(move, answers))
    if not chosen:
        raise Refusal("Every ruling is left for later. Choose at least one, or just write.")
    narrated = bool(prose and prose.parts)
    post = posting.add(act, thread, prose=prose) if narrated else None
    with steps.put_off():
        rolling = [e for e in chosen if not _make(act, thread, e, narrated=narrated, dice=False)]
        if len(rolling) > 1:
            raise rolling[1].refused(Refusal(ONE_ROLL))
        for ruling in rolling:
            _make(act, thread, ruling, narrated=narrated, dice=True)
    act.campaign.refresh_from_db()
    refresh(act)
    act.done(f"Made {count(len(chosen), 'ruling')} at once", post.key if post else act.event.result)
