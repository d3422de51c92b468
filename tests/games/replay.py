"""Records a bench's play, and plays it again without one roll: what a void must come to.

    game = Recording(bench)         # from here on its moves, lapses, voids and closes are kept
    game.do(lambda b: b.hurt(DUKE)) # so is a change from outside the rules, if made this way
    ...
    other = game.without(entry)     # leaves the bench alone
    bench.void(entry)
    assert not differences(bench, other.bench)

A void cannot roll later dice again, or unmake later choices. `other.dropped` and `other.reshaped`
list the later steps that went differently, so that a test can tell when the two may be compared.
"""

import copy
from collections.abc import Callable
from dataclasses import dataclass, field

from games import moves
from games.refusal import Refusal
from tests.games.harness import Bench, LoadedDice


@dataclass
class Step:
    kind: str  # move, close, lapse, void or change
    procedure: int | None = None  # the one that it was made in
    key: str = ""
    by: int | None = None
    about: int | None = None
    answers: dict = field(default_factory=dict)
    narrated: bool = True
    entry: int | None = None  # the one that it rolled, or voided
    rolls: tuple = ()
    change: Callable | None = None
    opened: dict = field(default_factory=dict)  # the kinds of the procedures that it opened, by id


@dataclass
class Replay:
    bench: Bench
    left_out: Step | None = None
    dropped: list = field(default_factory=list)  # later steps that were no longer legal
    reshaped: list = field(default_factory=list)  # later rolls made with another pool or target
    ids: dict = field(default_factory=dict)  # a recorded procedure's id in this game


class SameDice(LoadedDice):
    """The faces that a step drew, for as long as they last."""

    def __init__(self, step, entry):
        super().__init__(entry)
        self.recorded = list(step.rolls)

    def roll(self, notation, *, continues=None, **details):
        earlier = len(continues.faces) if continues else 0
        self.faces = list(self.recorded.pop(0).faces[earlier:]) if self.recorded else []
        try:
            return super().roll(notation, continues=continues, **details)
        except IndexError:
            raise OutOfFaces from None


class OutOfFaces(Exception):
    pass


def twin(bench):
    """A bench that can be played on without touching this one."""
    other = copy.copy(bench)
    for name, value in vars(bench).items():
        if isinstance(value, list | dict | set):
            setattr(other, name, copy.copy(value))
    other.recording = None
    return other


def _opened(bench, first_id):
    known = bench.finished | dict(bench.table.procedures)
    return {n: known[n].kind for n in range(first_id, bench.table.next_id) if n in known}


class Recording:
    def __init__(self, bench):
        self.bench, self.start, self.steps = bench, twin(bench), []
        self._next_id = bench.table.next_id
        bench.recording = self

    def note(self, kind, **details):
        """The bench calls this after each step."""
        self.steps.append(Step(kind, opened=_opened(self.bench, self._next_id), **details))
        self._next_id = self.bench.table.next_id

    def do(self, change):
        """Make a change from outside the rules, such as a sheet's edit. It gets the bench."""
        self.bench.recording = None
        change(self.bench)
        self.bench.recording = self
        self.note("change", change=change)

    def step_of(self, entry):
        return next(step for step in self.steps if step.rolls and step.entry == entry)

    def without(self, entry, also=(), anywhere=()):
        """The same game, but for the move that rolled this entry and any steps that fall with it.

        Entries keep their numbers. A move whose key is in `anywhere` is made in whichever
        procedure offers it, though another step may have opened that.
        """
        replay = Replay(twin(self.start), self.step_of(entry) if entry is not None else None)
        replay.ids = {n: n for n in range(self.start.table.next_id)}
        for step in self.steps:
            bench = replay.bench
            first_id, entries = bench.table.next_id, list(bench.entries)
            omitted = any(step is each for each in (replay.left_out, *also))
            if not omitted and not _again(replay, step, anywhere):
                replay.dropped.append(step)
            if step.rolls and len(bench.entries) == len(entries):
                bench.entries.append(LoadedDice(step.entry))
            elif not step.rolls:
                bench.entries[:] = entries
            fresh = _opened(bench, first_id)
            for number, kind in step.opened.items():
                match = next((n for n in fresh if fresh[n] == kind), None)
                if match is not None:
                    replay.ids[number] = match
                    del fresh[match]
        return replay


def _again(replay, step, anywhere):
    """Take the step, if it is still legal."""
    bench = replay.bench
    if step.kind == "change":
        step.change(bench)
        return True
    procedure = bench.table.procedures.get(replay.ids.get(step.procedure))
    if step.kind == "move" and step.key in anywhere:
        offering = (p for p in bench.table.procedures.values() if _offer(bench, step, p))
        procedure = next(offering, None)
    if step.procedure is not None and procedure is None:
        return False
    try:
        if step.kind == "lapse":
            if procedure.stage() != step.key:
                return False
            bench.keep(moves.settle(procedure.lapse(bench.table)))
        elif step.kind == "void":
            if not bench.entries[step.entry].rolls:
                return False
            bench.void(step.entry)
        elif step.kind == "close":
            bench.close_with(step.answers, SameDice(step, len(bench.entries)))
        else:
            return _move_again(replay, step, procedure)
    except (Refusal, OutOfFaces):
        return False
    return True


def _offer(bench, step, procedure):
    offers = procedure.offers(bench.table) if procedure else bench.game.offers(bench.table)
    wanted = (step.key, step.by, step.about)
    return next((each for each in offers if (each.key, each.by, each.about) == wanted), None)


def _move_again(replay, step, procedure):
    bench = replay.bench
    offer = _offer(bench, step, procedure)
    if offer is None:
        return False
    dice = SameDice(step, len(bench.entries))
    bench.play(offer, step.answers, dice, step.narrated)
    if [roll.notation for roll in dice.rolls] != [roll.notation for roll in step.rolls]:
        replay.reshaped.append(step)
    return True


def _flat(value, path):
    if isinstance(value, dict):
        return {k: v for key in value for k, v in _flat(value[key], f"{path}.{key}").items()}
    return {path: value}


def state(bench):
    """Every sheet and the party's state, by dotted path: "Ada.ratings.Scout.passes"."""
    found = _flat(bench.table.party.model_dump(mode="json"), "party")
    for who in bench.table.characters.values():
        found |= _flat(who.sheet.model_dump(mode="json"), who.name)
    return found


def differences(voided, replayed, view=state):
    """Where two benches disagree: {path: (after the void, without the roll)}."""
    ours, theirs = view(voided), view(replayed)
    paths = sorted(ours.keys() | theirs.keys())
    return {p: (ours.get(p), theirs.get(p)) for p in paths if ours.get(p) != theirs.get(p)}
