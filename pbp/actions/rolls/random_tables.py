"""Rolling on a page's numbered list. The post keeps a copy of the entry, as it then stood."""

from __future__ import annotations

from html import escape

from games.refusal import Refusal
from pbp import audience, ledger
from pbp.actions.dice.cup import Cup
from pbp.actions.posts import posting
from pbp.campaigns.verbs import Verb
from pbp.ledger import Act
from pbp.markup.random_tables import Entry, words_of
from pbp.notebook.models import Page
from pbp.queries.random_tables import RandomTable, table_on
from pbp.threads.models import EXCERPT, Part, Post, Thread

STALE = "This list has changed since you opened the page, so nothing was rolled."
_SEALED = 0  # the number of a sealed roll's own secret. Those in its entry come after it


def _part(html: str, who: str, secret: int | None, within: list[int]) -> Part:
    return Part(
        audience=who,
        html=html,
        text=words_of(html),
        excerpt=words_of(html, spoilers=False)[:EXCERPT],
        secret=secret,
        within=within,
    )


def _heading(table: RandomTable, who: str) -> Part:
    whom = "the GM" if not audience.seats(who) else "those who can read its list"
    mark = f'<span class="secret-to">Secret for {whom}: </span>' if who else ""
    tag = f'<span class="roll-tag">{escape(table.label)}: {table.dice.name}</span>'
    return _part(f"<p>{mark}{tag}</p>", who, _SEALED if who else None, [])


def _copy(table: RandomTable, entry: Entry, who: str) -> list[Part]:
    """A secret in the entry stays one, with its own readers, even if the roll is revealed."""
    pieces = [
        (table.secret, audience.EVERYONE, '<div class="table-entry">'),
        *(
            (table.parts[n].secret, table.parts[n].audience, html)
            for n, html in table.text.cut(entry.start, entry.end)
        ),
        (table.secret, audience.EVERYONE, "</div>"),
    ]
    last = {secret: place for place, (secret, _, _) in enumerate(pieces)}
    numbers = {secret: number for number, secret in enumerate(last)}
    parts: list[Part] = []
    unfinished: list[int | None] = []
    in_spoiler = False
    for place, (secret, readers, html) in enumerate(pieces):
        unfinished = [each for each in unfinished if last[each] >= place and each != secret]
        within = [numbers[each] for each in unfinished if who or each != table.secret]
        unfinished.append(secret)
        if secret == table.secret:
            part = _part(html, who, _SEALED if who else None, [])
        else:
            part = _part(html, audience.both(who, readers), numbers[secret], within)
        part.excerpt = "" if in_spoiler else part.excerpt
        in_spoiler |= 'class="spoiler"' in html
        parts.append(part)
    return parts


@ledger.records(Verb.ROLL_TABLE)
def roll_table(act: Act, page: Page, key: str, thread: Thread, *, secretly: bool = False) -> None:
    """`key` is the table's, from `queries.random_tables`."""
    posting.check_may_post(act, thread)
    if (table := table_on(act.viewer, page, key)) is None:
        raise Refusal(STALE)
    if secretly and not act.viewer.gm:
        raise Refusal("Only a GM can roll on a list in secret.")
    who = audience.GMS if secretly else table.readers
    dice, cup = table.dice, Cup(act, lambda secret: who, thread.audience)
    digits = [""] if len(dice.notations) == 1 else [" (tens)", " (units)"]
    with cup.no_late_refusal():
        total = 0
        for notation, digit in zip(dice.notations, digits, strict=True):
            total = 10 * total + cup.roll(notation, label=table.label + digit).result["total"]
        entry = _copy(table, table.numbered.entry_for(total), who)
        post = posting.add(act, thread, lines=[_heading(table, who), *entry])
        cup.pour(post)
    act.done("", post.key)


def entry_to_reveal(post: Post | None) -> list[Part]:
    """A copy for everyone of the entry that this post rolled, if any, without its own secrets."""
    if post is None or post.event.verb != Verb.ROLL_TABLE:
        return []
    parts = post.parts.filter(kind=Part.Kind.PROSE, current=True).order_by("id")
    outer = [part for part in parts[1:] if part.secret in (None, _SEALED)]
    html = "".join(part.html for part in outer)
    return [_part(html, audience.EVERYONE, None, [])] if words_of(html) or "<img" in html else []
