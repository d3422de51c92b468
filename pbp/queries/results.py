"""Which result lines stand under which posts, as one viewer reads them.

The words come from each test's stored state, and the dice from entries that the viewer may read.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from games.core import Onlooker
from games.results import Mood, Result, Role, waiting_for
from pbp.queries.posts import Shown
from pbp.queries.rolls import FEW_ROLLS, Logged, as_result, rolls_in
from pbp.queries.scene import Scene
from pbp.rolls.models import Entry

FOLDED = (Role.STEP, Role.VERDICT)
IS_VOID = " is void: "  # in the notice of a void, between the roll and the reason


@dataclass(frozen=True)
class Thrown:
    """One roll of an entry, to be drawn."""

    entry: Entry
    index: int
    logged: Logged


@dataclass(frozen=True)
class ResultLine:
    result: Result
    name: str = ""  # whose test it is, unless its words say so
    rolls: Sequence[Thrown] = ()
    again: bool = False  # its dice are under an earlier post, and it is no second test

    @property
    def void(self) -> bool:
        return any(each.entry.voided for each in self.rolls)

    @property
    def secret(self) -> bool:
        return any(each.entry.audience for each in self.rolls)

    @property
    def revealed(self) -> bool:
        return any(each.entry.revealed for each in self.rolls)

    @property
    def sentence(self) -> str:
        """For where no dice are drawn."""
        whose = f"{self.name}: " if self.name else ""
        again = " (rolled earlier)" if self.again else ""
        return f"{whose}{self.result.tried}{again} — {self.result.outcome}."

    @property
    def edition(self) -> str:
        dice = [(each.entry.n, each.index) for each in self.rolls]
        return f"{self.sentence}{self.result.aids}{dice}{self.secret}"


@dataclass
class Telling:
    """A post with the results that stand under it."""

    post: Shown
    results: list[ResultLine]
    topic: str = ""  # names the test that it moved, for a fold that holds no result
    by_steps: bool = False  # see `Game.steps_name_folds`
    tests: set[int] = field(default_factory=set)  # those whose results stand under it
    _waits: set[tuple[int, str]] = field(default_factory=set)

    @property
    def sentences(self) -> list[str]:
        """All that a reader sees of its mechanics without opening anything."""
        said = [line for line in self.post.said if line.role not in FOLDED]
        news = [line.text.partition("\n")[0] for line in said]
        over = [line.sentence for line in self.results if line.result.decided]
        return [*over, *news, *(line.sentence for line in self.results if not line.result.decided)]

    def add(self, line: ResultLine, procedure: int) -> None:
        result = line.result
        if not (result.decided or line.rolls):
            if (procedure, result.outcome) in self._waits:
                return  # both sides of one test wait for the same person
            self._waits.add((procedure, result.outcome))
        self.results.append(line)
        self.tests.add(procedure)
        self.post.said = [
            replace(said, role=Role.VERDICT) if said.text == result.retells else said
            for said in self.post.said
        ]


def tell(scene: Scene, onlooker: Onlooker, posts: Sequence[Shown]) -> list[Telling]:
    """`posts` are in order, and are read together: a test is told once among them."""
    by_steps = scene.campaign.rulebook.steps_name_folds
    told = [Telling(post, [], by_steps=by_steps) for post in posts]
    entries = {entry.n: (at, entry) for at, post in enumerate(posts) for entry in post.entries}
    claimed: set[int] = set()
    orders: set[int] = set()
    if numbers := set().union(*(post.procedures for post in posts)):
        procedures = scene.recall(numbers)
        table = replace(scene.table, procedures=procedures)
        orders = {number for number, each in procedures.items() if each.only_prompts}
        for number, procedure in procedures.items():
            results = procedure.results(table, onlooker)
            # The words of a roll may hold its total, which an earlier post must not give away.
            plain = len(results) == 1 and not results[0].dice
            topic = results[0].tried if plain else procedure.title(table)
            for each in told:
                if results and number == _folded_test(each.post):
                    each.topic = topic
            for place, result in enumerate(results):
                claimed.update(result.entries)
                name = table.name(result.who) if result.who else ""
                said = not result.dice and result.outcome == waiting_for([name])
                line = ResultLine(result, "" if said else name)
                marks = list(_marks(posts, number, place, results))
                for at, placed in _placed(line, posts, marks, entries):
                    told[at].add(placed, number)
                for at, outcome in _voided(posts, number, result):
                    told[at].add(ResultLine(Result(result.tried, outcome, Mood.EVEN), name), number)
    if scene.campaign.game_missing:  # no result tells a verdict, so its stored line must
        for post in posts:
            post.said = [
                replace(s, role=Role.NEWS) if s.role is Role.VERDICT else s for s in post.said
            ]
    followed = {entry.parent for _, entry in entries.values() if entry.voided}
    for at, entry in entries.values():
        if entry.n not in (followed if entry.voided else claimed):
            told[at].results += _unclaimed(entry, posts[at])
    for each in told:
        if each.post.procedure in orders:  # dice for a turn order read highest first
            each.results.sort(key=_total, reverse=True)
        each.results.sort(key=lambda line: (not line.void, not line.result.decided))
    return told


def _total(line: ResultLine) -> int:
    return sum(each.logged.roll.result.get("total", 0) for each in line.rolls)


def _folded_test(post: Shown) -> int | None:
    """The test that its steps are about. A ruling is news, and its steps may open the next test."""
    if post.marks is None:
        return None if any(line.role is Role.NEWS for line in post.said) else post.procedure
    return max(post.procedures, default=None)


def _marks(
    posts: Sequence[Shown], number: int, place: int, results: Sequence[Result]
) -> Iterator[tuple[int, bool]]:
    """Each post that changed a result or found it waiting, and whether it decided it."""
    alone, waits, met = len(results) == 1, not results[place].decided, False
    standing = {0, *results[place].entries}  # what voided dice decided no longer counts
    for at, post in enumerate(posts):
        if post.marks is not None:
            own = [ends for *key, ends, n in post.marks if key == [number, place] and n in standing]
            met = met or bool(own)
            if own or (met and waits and post.procedure == number):
                yield at, any(own)
        elif post.procedure == number and (alone or waits):
            # Release 0.1 kept no marks, and a verdict is plainly this result's only if it is alone.
            yield at, any(line.role is Role.VERDICT for line in post.said)


def _voided(posts: Sequence[Shown], number: int, result: Result) -> Iterator[tuple[int, str]]:
    """Each post that would still read as true, having no voided dice by it to say otherwise."""
    entry, shown = 0, None  # what the test rests on, and the last post that says it is void
    for at, post in enumerate(posts if result.voided else ()):
        marked = [n for each, _, _, n in post.marks or () if each == number]
        if marked and marked[0] != entry:
            entry, shown = marked[0], None
        if entry not in result.voided or not (marked or post.procedure == number):
            continue
        if any(each.n == entry for each in post.entries):
            shown = at
        elif shown is None or any(each.prose for each in posts[shown + 1 : at + 1]):
            yield at, "void" if shown is None else "void, and so is this ruling"
            shown = at


def _placed(
    line: ResultLine,
    posts: Sequence[Shown],
    marks: Sequence[tuple[int, bool]],
    entries: dict[int, tuple[int, Entry]],
) -> Iterator[tuple[int, ResultLine]]:
    """With its dice where they fell. If anyone has written since, it is decided where it ended."""
    result = line.result
    if not result.outcome:
        return
    drawn = [(*entries[n], index) for n, index in result.dice if n in entries]
    ended = max((at for at, ends in marks if ends), default=None) if result.decided else None
    if drawn:
        rolled = max(at for at, _, _ in drawn)
        rolls = [
            Thrown(entry, index, logged)
            for _, entry, index in drawn
            for logged in rolls_in(entry)[index : index + 1]
        ]
        if ended is not None and any(post.prose for post in posts[rolled + 1 : ended + 1]):
            # Told twice, it would read as two tests, and the first would give the ending away.
            so_far = replace(result, outcome="decided below", mood=Mood.OPEN, aids=())
            yield rolled, replace(line, result=so_far, rolls=rolls)
            yield ended, replace(line, again=True)
        else:
            yield rolled, replace(line, rolls=rolls)
    elif ended is not None:
        yield ended, replace(line, again=bool(result.dice))
    elif marks and not (result.decided and result.dice):
        yield marks[-1][0], line


def _unclaimed(entry: Entry, post: Shown) -> Iterator[ResultLine]:
    """A roll tag, a voided roll, or the dice of a game that tells no results."""
    if entry.revealed and post.moved and not entry.voided:
        return  # such as draws of cards, which the game opens only so that they can be checked
    rolls = list(enumerate(rolls_in(entry)))
    if entry.voided and len(rolls) > FEW_ROLLS:
        result = Result(f"{len(rolls)} rolls", "void", Mood.EVEN)
        yield ResultLine(result, rolls=[Thrown(entry, *each) for each in rolls])
        return
    for index, logged in rolls:
        result = as_result(logged)
        if entry.voided:
            result = Result(logged.label or result.tried, "void", Mood.EVEN)
        yield ResultLine(result, rolls=[Thrown(entry, index, logged)])
