"""Reading a typed list of options, and saying how a poll came out."""

from __future__ import annotations

import re
from collections.abc import Sequence

from games.fields import fold, tidy
from games.refusal import Refusal
from games.words import count, listed
from pbp import markup
from pbp.polls.models import FEWEST_OPTIONS, LONGEST_OPTION, MOST_OPTIONS, PostPoll

# Not the sign of "-1 to the roll", the start of "1.5 miles" or the initial of "A. Crow".
_BULLET = re.compile(
    r"(?:[•◦▪‣·●○☐] ?|[-–—*+](?: |$)|[-–—](?=[^\W\d])|\(?(?:\d{1,2}|[A-Za-z])\) ?|\d{1,2}\. )?"
    r"(?:\[[ xX]?\] )?"
)


def check_plain(text: str, field: str) -> None:
    """A secret's tags would be shown as typed, with the secret between them."""
    if "[" not in text:
        return
    try:
        parsed = markup.parse(text)
        plain = not parsed.rolls and all(part.seats is None for part in parsed.parts)
    except Refusal:
        plain = False
    if not plain:
        raise Refusal("A poll is plain text: put secrets and dice in the post itself.", field)


def read_options(text: str) -> list[str]:
    """One to a line. Blank lines, bullets, numbering and repeats are dropped."""
    found: dict[str, str] = {}
    for line in map(tidy, text.splitlines()):
        option = _BULLET.sub("", line, count=1).strip()
        if len(option) > LONGEST_OPTION:
            limit = f"The limit is {LONGEST_OPTION} characters in an option."
            raise Refusal(f"{limit} Shorten “{option[:30]}…”.", "options")
        if name := fold(option):
            found.setdefault(name, option)
    if len(found) < FEWEST_OPTIONS:
        raise Refusal("A poll needs at least two different options, one to a line.", "options")
    if len(found) > MOST_OPTIONS:
        limit = f"The limit is {MOST_OPTIONS} options in a poll"
        raise Refusal(f"{limit}, and this one has {len(found)}.", "options")
    check_plain("\n".join(found.values()), "options")
    return list(found.values())


def outcome(options: Sequence[str], tallies: Sequence[int], voters: int) -> str:
    if not voters:
        return "Nobody voted."
    if not tallies:
        return "There is no count, since it could give a vote away."
    most = max(tallies)
    leading = [f"“{each}”" for each, n in zip(options, tallies, strict=True) if n == most]
    if len(leading) > 1:
        return f"{listed(leading)} are tied, with {count(most, 'vote')} each."
    return f"{leading[0]} wins, with {most} of {count(voters, 'vote')}."


def result_line(post_poll: PostPoll) -> str:
    said = outcome(post_poll.options, post_poll.tallies, post_poll.votes.count())
    return f"The poll “{post_poll.question}” has closed. {said}"
