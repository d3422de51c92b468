"""A page of the story: posts with prose, and the runs of moves that fold away between them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from operator import itemgetter
from zlib import crc32

from django.utils.safestring import SafeString

from games import clocks
from games.results import Role
from games.words import count, listed
from pbp.access import Viewer
from pbp.queries.posts import Said, Shown
from pbp.queries.results import FOLDED, IS_VOID, ResultLine, Telling, tell
from pbp.queries.scene import Scene
from pbp.threads.models import page_of

_RULES = (Role.OPENING, Role.CLOSING)
_LEAD_IN = re.compile(r": |\.?\n|\.$")
_BEFORE_WHOM = re.compile(r"(.+? (?:for|on) )?(.*)")
_MOST_NAMED = 3  # kinds of step in one title
_TAG_AFTER_WORDS = re.compile(r'(?<=[.!?…”"] )<span(?= class="roll-tag">[^<]*</span></p>)')
_TAGS_ALONE = re.compile(r'<p(?=[^>]*>(?><span class="roll-tag">[^<]*</span>|<br>|\s)++</p>)')


def _with(post: Shown, *roles: Role) -> list[Said]:
    return [line for line in post.said if line.role in roles]


def _telling_steps(post: Shown) -> list[Said]:
    """A secret step beside an open one is only a detail of it."""
    steps = _with(post, Role.STEP)
    return [line for line in steps if not line.secret] or steps


@dataclass
class Fold:
    """Results, which open to the steps behind them."""

    lead: Telling | None  # the post above it, whose own steps and dice it holds
    moves: Sequence[Telling] = ()  # the posts that it holds whole

    @cached_property
    def tellings(self) -> list[Telling]:
        return [self.lead, *self.moves] if self.lead else list(self.moves)

    @property
    def key(self) -> str:
        return self.tellings[0].post.key

    @cached_property
    def results(self) -> list[ResultLine]:
        return [line for each in self.tellings for line in each.results]

    @cached_property
    def steps(self) -> list[Said]:
        return [line for each in self.tellings for line in _with(each.post, *FOLDED)]

    @property
    def lead_steps(self) -> list[Said]:
        return _with(self.lead.post, *FOLDED) if self.lead else []

    @property
    def lead_news(self) -> list[Said]:
        return _with(self.lead.post, Role.NEWS) if self.lead else []

    @property
    def closing(self) -> list[Said]:
        return _with(self.lead.post, Role.CLOSING) if self.lead else []

    @property
    def news(self) -> list[Said]:
        """What the posts inside it say that must be read even while it is shut."""
        return [line for each in self.moves for line in _with(each.post, Role.NEWS)]

    @property
    def opens(self) -> bool:
        """Whether there is anything to fold."""
        return bool(self.results or self.steps or any(each.post.entries for each in self.tellings))

    @property
    def speaker(self) -> str:
        """The name that its results can leave out, since all are of the post above."""
        name = self.lead.post.name if self.lead else ""
        return name if all(line.name in ("", name) for line in self.results) else ""

    @property
    def follows_news(self) -> bool:
        """It only waits, on what the news has just brought about."""
        return not any(line.rolls or line.result.decided for line in self.results)

    @property
    def label(self) -> str:
        """Says what is inside. It is empty where the results say enough."""
        others = [step for step in self.steps if not clocks.tells_a_reading(step.text)]
        if len(others) == len(self.steps):
            return self._label_of(others)
        said = ((line.text, line.role) for each in self.tellings for line in each.post.said)
        rest = self._label_of(others) if others or self.results else ""
        return " · ".join(filter(None, [rest, *clocks.standings(said)])) or "How it went"

    def _label_of(self, lines: Sequence[Said]) -> str:
        steps = len(lines)
        if not self.results:
            if self.tellings[0].by_steps and (title := self._named_by_steps):
                return title
            topics = [each.topic for each in self.tellings if each.topic]
            topics += [_LEAD_IN.split(s.text)[0] for s in lines if s.role is Role.STEP]
            topic = topics[0] if topics else "How it went"
            return f"{topic} · {count(steps, 'step')}" if steps > 1 else topic
        aids = list(dict.fromkeys(aid for line in self.results for aid in line.result.aids))
        proxies = [f"the GM acting for {each.post.name}" for each in self.moves if each.post.proxy]
        if aids := [*dict.fromkeys(proxies), *aids]:
            more = [count(steps - len(aids), "more step")] if steps > len(aids) else []
            return listed([*aids, *more])
        return "How it went" if steps > 2 and not self.follows_news else ""

    @property
    def _named_by_steps(self) -> str:
        """Such as "Helps Fenn", or "End of turn for Bram and Rat"."""
        texts = [line.text for each in self.tellings for line in _telling_steps(each.post)]
        texts = [text for text in texts if not clocks.tells_a_reading(text)]
        if len(texts) == 1 and self.tellings[0].topic:
            whole = texts[0].partition("\n")[0].removesuffix(".")
            speaker = self.lead.post.speaker if self.lead and self.lead_steps else ""
            return whole.removeprefix(f"{speaker} ")
        kinds: dict[str, list[str]] = {}
        for text in dict.fromkeys(_LEAD_IN.split(text)[0] for text in texts):
            words, whom = _BEFORE_WHOM.findall(text)[0]
            kinds.setdefault(words or text, []).append(whom if words else "")
        named = [words + listed(whom) for words, whom in kinds.items()]
        return " · ".join(named) if len(named) <= _MOST_NAMED else count(len(self.steps), "step")

    @property
    def edition(self) -> str:
        posts = [each.post.edition for each in self.tellings]
        return f"{posts}{[line.edition for line in self.results]}{self.label}"


@dataclass
class Block:
    """What a page shows, and a poll redraws, as one: a post, a fold, or a post with its own."""

    post: Shown | None
    fold: Fold | None

    @cached_property
    def posts(self) -> list[Shown]:
        """Those whose articles it holds."""
        folded = [each.post for each in self.fold.moves] if self.fold else []
        return [self.post] if self.post else folded

    @property
    def id(self) -> str:
        """Of its element."""
        return f"{'p' if self.post else 's'}-{self.posts[0].key}"

    @property
    def page(self) -> int:
        return page_of(self.posts[0].seq)

    @cached_property
    def edition(self) -> str:
        """Changes when what this reader sees of it does, and only then."""
        held = f"{self.post and self.post.edition}{self.fold and self.fold.edition}"
        return f"{crc32(held.encode()):x}"

    @property
    def prose(self) -> SafeString:
        """Without roll tags that are no part of a sentence, since their results say the same."""
        post = self.posts[0]
        sealed = post.entries and (post.entries[0].audience or post.entries[0].revealed)
        if not post.entries or (sealed and '<div class="table-entry">' not in post.prose):
            return post.prose  # a secret's box would be left empty
        html = _TAGS_ALONE.sub("<p hidden", post.prose)
        return SafeString(_TAG_AFTER_WORDS.sub("<span hidden", html))

    def holds(self, key: str) -> bool:
        return any(post.key == key for post in self.posts)

    @property
    def opening(self) -> list[Said]:
        return _with(self.post, Role.OPENING) if self.post else []


def blocks(viewer: Viewer, scene: Scene, posts: Sequence[Shown]) -> list[Block]:
    """The posts of whole pages, or of one portion. No fold crosses from one page to the next."""
    pages = [list(page) for _, page in groupby(posts, lambda post: page_of(post.seq))]
    return [
        block
        for page in pages
        for run in _runs(tell(scene, scene.cast.onlooker(viewer), page))
        for group in _groups(run)
        for block in _blocks(group)
    ]


def unfolded(viewer: Viewer, scene: Scene, posts: Sequence[Shown]) -> list[Block]:
    """Each post by itself, for a page that replaces them one at a time."""
    return [
        Block(each.post, Fold(each)) for each in tell(scene, scene.cast.onlooker(viewer), posts)
    ]


def _leads(post: Shown) -> bool:
    return bool(post.prose or _with(post, *_RULES))


def _runs(told: Sequence[Telling]) -> list[list[Telling]]:
    """Each starts at a post that is never folded, or after a rule that closes one."""
    runs: list[list[Telling]] = []
    for each in told:
        if not runs or _leads(each.post) or _with(runs[-1][-1].post, Role.CLOSING):
            runs.append([])
        runs[-1].append(each)
    return runs


def _voids(each: Telling) -> bool:
    return any(IS_VOID in line.text for line in _with(each.post, Role.NEWS))


def _pieces(run: Sequence[Telling]) -> list[list[Telling]]:
    """A run, cut wherever no test goes on across the cut, and before the roll after a void."""
    last = {number: at for at, each in enumerate(run) for number in each.post.procedures}
    pieces: list[list[Telling]] = []
    reach = -1
    for at, each in enumerate(run):
        # A fold's news is under its results, where a void would seem to be of the new roll.
        if at > reach or (each.post.entries and any(map(_voids, pieces[-1]))):
            pieces.append([])
        pieces[-1].append(each)
        reach = max(reach, at, *(last[number] for number in each.post.procedures))
    return pieces


def _true_pieces(run: Sequence[Telling]) -> Iterator[list[Telling]]:
    """Cut further, until no result holds a post that has nothing to do with it."""
    for piece in _pieces(run):
        shown = {number for each in piece for number in each.tests}
        belong = [(bool(each.results or shown & each.post.procedures), each) for each in piece]
        parts = [[each for _, each in part] for _, part in groupby(belong, itemgetter(0))]
        if len(parts) == 1:
            yield piece
        else:
            yield from (each for part in parts for each in _true_pieces(part))


def _groups(run: Sequence[Telling]) -> list[list[Telling]]:
    by_steps = run[0].by_steps
    pieces = list(_true_pieces(run)) if by_steps else _pieces(run)
    groups = pieces[:1]
    for piece in pieces[1:]:
        pair = Fold(None, groups[-1]), Fold(None, piece)
        mover = piece[0].post.character
        goes_on = not by_steps and mover is not None and mover == groups[-1][-1].post.character
        # Steps with no result need only one line between them, and none after their mover's test.
        if (
            all(fold.opens for fold in pair)
            and not pair[1].results
            and (goes_on or not pair[0].results)
        ):
            groups[-1] += piece
        else:
            groups.append(piece)
    return groups


def _blocks(group: Sequence[Telling]) -> Iterator[Block]:
    first, rest = group[0], group[1:]
    if not Fold(None, group).opens:
        yield from (Block(each.post, Fold(each)) for each in group)
    elif not _leads(first.post):
        yield Block(None, Fold(None, group))
    elif rest and first.post.post_poll and first.post.entries:  # its dice stay above its poll
        yield Block(first.post, Fold(first))
        yield from _blocks(rest)
    elif rest:
        yield from (Block(first.post, None), Block(None, Fold(first, rest)))
    else:
        yield Block(first.post, Fold(first))
