"""The dice of one submission: drawn from the roller's committed seed, and logged as one entry."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.views.decorators.debug import sensitive_variables

from games import dice
from games.core import Rolled, Secret
from games.dice.entries import HEX_64
from games.dice.stream import NONCE, Stream
from games.refusal import Refusal
from pbp import audience
from pbp.actions.dice import log
from pbp.ledger import Act
from pbp.rolls.models import Entry, Log, Seed
from pbp.threads.models import Post

_TOKEN = re.compile(r"[\w-]{1,64}")


class Cup:
    """Implements `games.core.Dice`. Nothing is written until `pour`."""

    def __init__(
        self,
        act: Act,
        audience_of: Callable[[Secret | None], str],
        within: str = audience.EVERYONE,
    ) -> None:
        """`within` is the audience of the thread."""
        self._act, self._within = act, within
        self._audience_of = audience_of
        self._stream: Stream | None = None
        self._rolls: list[dict[str, Any]] = []
        self._captions: list[dict[str, Any]] = []
        self._audiences: set[str] = set()
        self._meant_for: set[str] = set()
        self._parents: set[int] = set()
        self._withheld = False

    @property
    def meant_for(self) -> set[str]:
        """Who of the thread's readers, now or later, sees the entry. Empty if none was rolled."""
        return self._meant_for

    def roll(
        self,
        notation: str,
        *,
        label: str,
        working: str = "",
        lenders: Sequence[str] = (),
        continues: Rolled | None = None,
        secret: Secret | None = None,
    ) -> Rolled:
        parsed = dice.parse(notation)
        meant = self._audience_of(secret)
        who = audience.both(self._within, meant)
        earlier = list(continues.faces) if continues else []
        if continues:
            parent = Entry.objects.get(campaign=self._act.campaign, n=continues.entry)
            if parent.voided:
                raise Refusal("That roll has been voided, so nothing can be added to it.")
            if not audience.covers(parent.audience, who):
                meant = who = audience.both(who, parent.audience)
            self._parents.add(parent.n)
            self._withheld = parent.withheld
            lenders = lenders or parent.captions[continues.index]["lenders"]
        self._audiences.add(who)
        self._meant_for.add(meant)
        if len(self._audiences) > 1 or len(self._parents) > 1:
            raise RuntimeError("One entry has one audience and follows up one entry")

        stream = self._stream or self._open()
        replay = iter(earlier)
        scored = dice.score(parsed, lambda sides: next(replay, None) or stream.draw(sides))
        faces = tuple(die.face for die in scored.dice)
        self._rolls.append(
            {
                "label": label,
                "notation": scored.notation,
                "dice": [[die.sides, die.face] for die in scored.dice[len(earlier) :]],
                "result": scored.result,
                **({"continues": [continues.entry, continues.index]} if continues else {}),
            }
        )
        self._captions.append({"faces": faces, "working": working, "lenders": list(lenders)})
        return Rolled(
            entry=self._log.length,
            index=len(self._rolls) - 1,
            notation=scored.notation,
            faces=faces,
            result=dict(scored.result),
        )

    @sensitive_variables()
    def _open(self) -> Stream:
        seat, sent = self._act.seat, self._act.submission
        if not NONCE.fullmatch(sent.nonce):
            raise Refusal("Your own word for the dice can be up to 64 letters and digits.", "nonce")
        if sent.commitment not in (None, seat.commitment):
            raise Refusal(self._stale(str(sent.commitment)), "commitment")
        self._log = Log.objects.get(campaign=self._act.campaign)
        self._seed = Seed.objects.get(seat=seat).secret
        self._stream = Stream(bytes.fromhex(self._seed), sent.nonce)
        return self._stream

    def _stale(self, commitment: str) -> str:
        mine = Entry.objects.filter(campaign=self._act.campaign, roller=self._act.seat.roller)
        made = mine.filter(next=commitment).first() if HEX_64.fullmatch(commitment) else None
        used = made and mine.filter(n__gt=made.n).exclude(next="-").order_by("n").first()
        cause = "This form's dice are out of date"
        if used:
            how = "used" if used.kind == "roll" else "replaced"
            cause = f"This form's dice were {how} by entry {used.n} of the roll log"
        return f"{cause}, perhaps in another tab. Nothing was rolled. Send again for new dice."

    @contextmanager
    def no_late_refusal(self) -> Iterator[None]:
        """A refusal that followed the dice could be used to shop for them, so it is a fault."""
        try:
            yield
        except Refusal as refusal:
            if self._rolls:
                raise RuntimeError("A move was refused after its dice were drawn") from refusal
            raise

    @sensitive_variables()
    def pour(self, post: Post) -> None:
        """Write the entry, which reveals the seed, and commit the roller to a new one."""
        if not self._rolls:
            return
        act = self._act
        log.append(
            act,
            self._log,
            "roll",
            {"seed": self._seed, "nonce": act.submission.nonce, "rolls": self._rolls},
            roller=act.seat.roller,
            next=log.new_seed(act.seat),
            audience=min(self._audiences),
            post=post,
            parent=min(self._parents, default=None),
            withheld=self._withheld,
            captions=self._captions,
            form=act.submission.form if _TOKEN.fullmatch(act.submission.form) else "",
        )
        act.set(act.campaign, begun=True)
