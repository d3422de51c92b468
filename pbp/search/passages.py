"""A post's words as one reader meets them, closed up over the secrets that they cannot see."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterable
from typing import NamedTuple

from pbp.markup import name_links
from pbp.search.words import Term, words_of

# No typed word can hold any of these.
_LAST = "¬"  # before a copy of a part's last word
_OPEN = "¦"  # before that word's first letter, if the word may go on in a later part
_LINK = "§"  # before the digest of a name that the part links to

_PICTURE = re.compile(r'<img [^>]*?alt="([^"]*)"[^>]*>')
_STYLE = re.compile(r'</?(?:a|code|em|strong|sub|sup|u|span(?! class="secret))\b[^>]*>')


class Piece(NamedTuple):
    """The columns of one part."""

    secret: int | None
    html: str
    text: str
    words: str


def indexed(text: str, html: str) -> str:
    """What `Part.words` holds: the words, then marks that find a term which a secret cuts in two.

    Last comes a mark for each name that it links to, so the index also answers "mentioned in".
    A change to this needs a migration that calls `index.rebuild`.
    """
    links = sorted({link_mark(name) for name in set(name_links.names_in(html))})
    if not (words := words_of(text)):
        return " ".join(links)
    may_go_on = not html.endswith(("</p>", "</li>")) and not _is_gap(_bare(html)[-1:], ">")
    return " ".join([*words, _LAST + words[-1], *[_OPEN + words[-1][0]] * may_go_on, *links])


def link_mark(name: str) -> str:
    return _LINK + hashlib.blake2s(name_links.key(name).encode(), digest_size=8).hexdigest()


def cut_marks(term: Term) -> list[str]:
    """If a secret cuts the term, the part before the secret holds one of these."""
    between = {_LAST + word for word in term.words[:-1]}
    return sorted(between | {_OPEN + word[0] for word in term.words if len(word) > 1})


def passage(pieces: Iterable[Piece]) -> str:
    """The words of some prose parts in turn, with a space on both sides of each."""
    runs: list[list[Piece]] = []
    secret, open_ended = None, False
    for piece in pieces:
        bare = _bare(piece.html)
        if open_ended and piece.secret == secret and not _is_gap(bare[:1], "<"):
            runs[-1].append(piece)  # a secret stood inside a word
        else:
            runs.append([piece])
            open_ended = False
        secret = piece.secret
        open_ended = not _is_gap(bare[-1], ">") if bare else open_ended
    return f" {' '.join(filter(None, map(_words, runs)))} "


def _bare(html: str) -> str:
    """Without the tags that a word can run through."""
    return _STYLE.sub("", _PICTURE.sub(r"\1", html))


def _is_gap(character: str, of_a_tag: str) -> bool:
    return character.isspace() or character == of_a_tag


def _words(run: list[Piece]) -> str:
    if len(run) == 1:
        return run[0].words.partition(f" {_LAST}")[0].partition(_LINK)[0]
    return " ".join(words_of("".join(piece.text for piece in run)))
