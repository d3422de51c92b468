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
UNNAMED = "A random table"  # the label of an open roll on a list that is not the table’s to read
_OPENS, _CLOSES = '<div class="table-entry">', "</div>"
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


def _heading(label: str, dice: str, who: str) -> Part:
    tag = f'<span class="roll-tag">{escape(label)}: {escape(dice)}</span>'
    return _part(f"<p>{tag}</p>", who, _SEALED if who else None, [])


def _box(who: str, lead: str) -> tuple[str, str]:
    """Round an entry. A sealed one looks like any other secret."""
    if not who:
        return lead + _OPENS, _CLOSES
    whom = "those who can read its list" if audience.seats(who) else "the GM"
    mark = f'<span class="secret-to">Secret for {whom}: </span>'
    return f'<div class="secret">{mark}{lead}{_OPENS}', f"{_CLOSES}</div>"


def _copy(table: RandomTable, entry: Entry, who: str, label: str) -> list[Part]:
    """A secret in the entry stays one, with its own readers, even if the roll is open."""
    name = "a random table" if label == UNNAMED else f"“{escape(label)}”"
    opens, closes = _box(who, f"<p><em>Rolled {escape(table.dice.name)} on {name}:</em></p>")
    pieces = [
        (table.secret, audience.EVERYONE, opens),
        *(
            (table.parts[n].secret, table.parts[n].audience, entry.standing_alone(html))
            for n, html in table.text.cut(entry.start, entry.end)
        ),
        (table.secret, audience.EVERYONE, closes),
    ]
    at_most = audience.both(who, table.page_readers)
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
            part = _part(html, audience.both(at_most, readers), numbers[secret], within)
        part.excerpt = "" if in_spoiler else part.excerpt
        in_spoiler |= 'class="spoiler"' in html
        parts.append(part)
    return parts


@ledger.records(Verb.ROLL_TABLE)
def roll_table(
    act: Act, page: Page, key: str, thread: Thread, *, secretly: bool = False, openly: bool = False
) -> None:
    """`key` is the table's, from `queries.random_tables`. `openly` is for a hidden list."""
    posting.check_may_post(act, thread)
    if (table := table_on(act.viewer, page, key)) is None:
        raise Refusal(STALE)
    if secretly and not act.viewer.gm:
        raise Refusal("Only a GM can roll on a list in secret.")
    if openly and not act.viewer.gm:
        raise Refusal("Only a GM can roll openly on a list that is hidden from the table.")
    if openly and table.readers and table.has_secret_entry:
        raise Refusal("This list has a secret entry, so it can only be rolled secretly.")
    who = audience.GMS if secretly else audience.EVERYONE if openly else table.readers
    label = UNNAMED if table.readers and not who else table.label
    dice, cup = table.dice, Cup(act, lambda secret: who, thread.audience)
    digits = [""] if len(dice.notations) == 1 else [" (tens)", " (units)"]
    with cup.no_late_refusal():
        total = 0
        for notation, digit in zip(dice.notations, digits, strict=True):
            total = 10 * total + cup.roll(notation, label=label + digit).result["total"]
        entry = _copy(table, table.numbered.entry_for(total), who, label)
        post = posting.add(act, thread, lines=[_heading(label, dice.name, who), *entry])
        cup.pour(post)
    act.done("", post.key)


def rolled_a_table(post: Post | None) -> bool:
    return post is not None and post.event.verb == Verb.ROLL_TABLE


def entry_to_reveal(post: Post | None) -> list[Part]:
    """A copy for everyone of the entry that this post rolled, if any, without its own secrets."""
    if post is None or not rolled_a_table(post):
        return []
    parts = post.parts.filter(kind=Part.Kind.PROSE, current=True).order_by("id")
    inside = list(parts)[2:-1]  # without the heading, or the box round the entry
    html = _OPENS + "".join(p.html for p in inside if p.secret in (None, _SEALED)) + _CLOSES
    return [_part(html, audience.EVERYONE, None, [])] if words_of(html) or "<img" in html else []
