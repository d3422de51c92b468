"""Checks a roll log with nothing but the file: no server, database or settings."""

import re
import sys
from collections import defaultdict
from collections.abc import Container, Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from io import BytesIO
from typing import IO

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from games.dice import entries
from games.dice.entries import HEX_64, Flaw, Json, NotALog, need, pair, spelt, typed
from games.dice.log import ZERO_HASH, Header, commitment, digest
from games.dice.log_file import LogFile
from games.dice.notation import parse
from games.dice.roll import MAX_SIDES, Notation, score_faces
from games.dice.stream import NONCE, Stream
from games.refusal import Refusal

__all__ = ["Checker", "NotALog", "Report", "Tally", "Unsound", "check", "check_file", "witnessed"]

_REASON = re.compile("new|restore|import")

Dice = list[tuple[int, int]]
Place = tuple[int, int]  # an entry, and a roll within it


class Unsound(Exception):
    """The first entry, by its position, that breaks a rule."""

    def __init__(self, entry: int, reason: str) -> None:
        super().__init__(f"entry {entry}: {reason}")
        self.entry = entry
        self.reason = reason


@dataclass(slots=True)
class Tally:
    """One roller's roll entries, and what a sound log still leaves unproven about them."""

    entries: int = 0
    sealed: int = 0
    voided: int = 0
    empty_nonces: int = 0
    replaced_commitments: int = 0
    unparsed: int = 0
    unseen_parents: int = 0  # follow-ups whose earlier dice are sealed


@dataclass(slots=True)
class Report:
    campaign: str
    key: str = ""  # the one that signs now
    hashes: list[str] = field(default_factory=list)
    openings: list[tuple[int, str, str]] = field(default_factory=list)  # entry, reason, key
    rollers: dict[str, Tally] = field(default_factory=lambda: defaultdict(Tally))


def check(
    text: str | bytes, *, against: str | bytes | None = None, accept_keys: Iterable[str] = ()
) -> Report:
    """Raises NotALog or Unsound, unless the log is sound and carries on from `against`."""
    older = None if against is None else _as_file(against)
    return check_file(_as_file(text), against=older, accept_keys=accept_keys)


def _as_file(text: str | bytes) -> IO[bytes]:
    return BytesIO(text.encode(errors="surrogatepass") if isinstance(text, str) else text)


def check_file(
    file: IO[bytes], *, against: IO[bytes] | None = None, accept_keys: Iterable[str] = ()
) -> Report:
    """As `check`, in little memory. Each file is read twice, so it must be one that can seek."""
    keys = frozenset(key.strip().lower() for key in accept_keys)
    log = LogFile(file)
    report = Checker(log.campaign, keys, log.followed).run(log.entries())
    if against is None:
        return report
    try:
        log = LogFile(against)
        older = _OlderChecker(log, keys, report.hashes).run(log.entries())
    except NotALog as error:
        raise NotALog(f"in the older copy, {error}") from None
    except Unsound as error:
        raise Unsound(error.entry, f"in the older copy, {error.reason}") from None
    if older.campaign != report.campaign:
        raise Unsound(0, "the older copy is of another campaign")
    for n, known in enumerate(older.hashes):
        if n == len(report.hashes):
            raise Unsound(n, "the older copy has it, and this log stops before it")
        if known != report.hashes[n]:
            raise Unsound(n, "it is not the one in the older copy, so history was rewritten")
    return report


def witnessed(report: Report, known: str) -> int:
    """The entry that has this hash, which vouches for it and for all before it."""
    if known not in report.hashes:
        raise Unsound(
            len(report.hashes),
            f"the log ends, and no entry has the witnessed hash {known}. It was rewritten or cut "
            "short, unless this download is older than that hash or is of another campaign",
        )
    return report.hashes.index(known)


@dataclass(frozen=True, slots=True)
class _Chain:
    """A roll as a follow-up needs it. Its dice are None if some of them are sealed."""

    notation: str
    dice: Dice | None


class Checker:
    """Takes a log's entries one at a time, so they need not all be in memory.

    Given `followed`, which must have every entry that a follow-up names, it forgets other dice.
    """

    def __init__(
        self, campaign: str, accept_keys: Iterable[str], followed: Container[int] | None = None
    ) -> None:
        self.accept_keys, self.followed = frozenset(accept_keys), followed
        self.report = Report(campaign)
        self.pending: dict[str, str] = {}  # each roller's commitment
        self.committed: set[int] = set()
        self.rollers: dict[int, str] = {}  # of every roll entry
        self.rolls: dict[int, list[_Chain]] = {}  # of those that are not sealed
        self.follow_ups: dict[int, int] = {}  # the newest of each entry's first roll
        self.other_follow_ups: dict[int, dict[int, int]] = {}  # of its later rolls, which is rare
        self.voided: set[int] = set()

    def run(self, listed: Iterable[object]) -> Report:
        for position, entry in enumerate(listed):
            try:
                if not isinstance(entry, dict):
                    raise Flaw("it is not a JSON object")
                self.entry(position, entry)
            except Flaw as flaw:
                raise Unsound(position, str(flaw)) from None
        return self.report

    def entry(self, position: int, entry: Json) -> None:
        header = entries.read_header(self.report.campaign, entry)
        hashes = self.report.hashes
        need(header.n == position, f"it is numbered {header.n}, so one is missing or misplaced")
        need(header.prev == (hashes[-1] if hashes else ZERO_HASH), "it breaks the chain of hashes")
        need(hashes or header.kind == "open", "a log must begin with an “open”")
        body = _body(header, entry)
        if header.kind == "open" and body is not None:
            self.open(header, body)
        self.signature(header, spelt(entry, "sig", entries.SIGNATURE))
        if header.kind == "roll":
            self.roll(header, body)
        elif header.kind == "void" and body is not None:
            self.void(typed(body, "target", int))
        if header.next != "-":
            self.commit(header)
        hashes.append(header.hash())

    def signature(self, header: Header, signature: str) -> None:
        key = Ed25519PublicKey.from_public_bytes(bytes.fromhex(self.report.key))
        try:
            key.verify(bytes.fromhex(signature), header.to_bytes())
        except InvalidSignature:
            raise Flaw("its signature does not match its header") from None

    def open(self, header: Header, body: Json) -> None:
        key = spelt(body, "key", HEX_64)
        need(
            header.n == 0 or key == self.report.key or key in self.accept_keys,
            "it brings in a new signing key. If the host confirms that the campaign was moved, "
            f"add --accept-key {key}",
        )
        self.report.key = key
        self.report.openings.append((header.n, spelt(body, "reason", _REASON), key))
        for roller in self.pending:
            self.report.rollers[roller].replaced_commitments += 1
        self.pending.clear()

    def commit(self, header: Header) -> None:
        promise = int(header.next, 16)  # half the size of its text
        need(promise not in self.committed, "it commits to a seed that was committed before")
        self.committed.add(promise)
        self.report.rollers[header.roller].replaced_commitments += header.roller in self.pending
        self.pending[header.roller] = header.next

    def void(self, target: int) -> None:
        need(target in self.rollers, "it voids something that is not an earlier roll")
        falling = [target]
        for n in falling:
            if n not in self.voided:
                self.voided.add(n)
                self.report.rollers[self.rollers[n]].voided += 1
                falling.extend([self.follow_ups[n]] if n in self.follow_ups else [])
                falling.extend(self.other_follow_ups.get(n, {}).values())

    def roll(self, header: Header, body: Json | None) -> None:
        promised = self.pending.pop(header.roller, None)
        need(promised, "its roller had no commitment to roll from")
        tally = self.report.rollers[header.roller]
        tally.entries += 1
        if body is None:
            tally.sealed += 1
        else:
            seed, nonce = bytes.fromhex(spelt(body, "seed", HEX_64)), spelt(body, "nonce", NONCE)
            need(commitment(seed) == promised, "its seed is not the one that was committed")
            stream, rolls = Stream(seed, nonce), typed(body, "rolls", list)
            tally.empty_nonces += not nonce
            tally.replaced_commitments += not rolls  # a seed was used up on nothing
            chains = [self.chain(header.n, roll, stream, tally) for roll in rolls]
            if self.followed is None or header.n in self.followed:
                self.rolls[header.n] = chains
        self.rollers[header.n] = sys.intern(header.roller)

    def chain(self, n: int, roll: object, stream: Stream, tally: Tally) -> _Chain:
        if not isinstance(roll, dict):
            raise Flaw("one of its rolls is not a JSON object")
        typed(roll, "label", str)
        text, result = typed(roll, "notation", str), typed(roll, "result", dict)
        dice: Dice | None = _drawn(roll, stream)
        notation = _parsed(text)
        if "continues" in roll:
            parent = self.parent(n, pair(roll["continues"], "its “continues”"))
            need(parent is None or _follows(text, parent.notation), "it changes its parent's roll")
            earlier = parent.dice if parent else None
            dice = None if earlier is None else earlier + (dice or [])
        if notation is None:
            tally.unparsed += 1
        elif dice is None:
            tally.unseen_parents += 1
        else:
            _check_result(notation, dice, result)
        return _Chain(sys.intern(text), dice)

    def parent(self, n: int, place: Place) -> _Chain | None:
        """The roll that entry `n` follows up, or None if it is sealed."""
        entry, index = place
        rolls = self.rolls.get(entry)
        exists = entry in self.rollers and index >= 0 and (rolls is None or index < len(rolls))
        need(exists, "it follows up a roll that is not earlier in the log")
        need(entry not in self.voided, "it follows up a voided roll")
        newest = self.other_follow_ups.setdefault(entry, {}) if index else self.follow_ups
        rival = newest.get(index or entry)
        need(rival is None or rival in self.voided, "it follows up a roll for the second time")
        newest[index or entry] = n
        return None if rolls is None else rolls[index]


class _OlderChecker(Checker):
    """Keeps no second copy of a hash that the newer log has too."""

    def __init__(self, log: LogFile, accept_keys: Iterable[str], newer: list[str]) -> None:
        super().__init__(log.campaign, accept_keys, log.followed)
        self.newer = newer

    def entry(self, position: int, entry: Json) -> None:
        super().entry(position, entry)
        if self.report.hashes[-1:] == self.newer[position : position + 1]:
            self.report.hashes[-1] = self.newer[position]


def _body(header: Header, entry: Json) -> Json | None:
    if entry.get("body", "") is None:
        need(header.kind in ("roll", "note"), "it is sealed, which only a roll or a note may be")
        return None
    body = typed(entry, "body", str)
    try:
        need(digest(body) == header.digest, "its body does not match its digest")
    except UnicodeEncodeError:
        raise Flaw("its body is not valid text") from None
    return entries.read_body(body)


@lru_cache(maxsize=4096)
def _shared(die: tuple[int, int]) -> tuple[int, int]:
    """One tuple for all the dice that show the same."""
    return die


def _drawn(roll: Json, stream: Stream) -> Dice:
    dice = [_shared(pair(die, "one of its dice")) for die in typed(roll, "dice", list)]
    for sides, face in dice:
        need(1 <= sides <= MAX_SIDES, f"no die has {sides} sides")
        drawn = stream.draw(sides)
        need(drawn == face, f"a die shows {face} where its seed and nonce give {drawn}")
    return dice


def _parsed(text: str) -> Notation | None:
    """None for words that a later release may have added."""
    try:
        notation = parse(text)
    except Refusal:
        return None
    need(notation.canonical == text, f"its notation should be written {notation.canonical}")
    return notation


def _follows(text: str, parent_text: str) -> bool:
    child, parent = _parsed(text), _parsed(parent_text)
    return child.follows(parent) if child and parent else text.startswith(parent_text + " ")


def _check_result(notation: Notation, dice: Dice, result: Json) -> None:
    misfit = f"its dice are not those of {notation.canonical}"
    try:
        roll = score_faces(notation, [face for _, face in dice])
    except Refusal:
        raise Flaw(misfit) from None
    need(dice == [(die.sides, die.face) for die in roll.dice], misfit)
    for key, value in roll.result.items():
        same = key in result and type(result[key]) is type(value) and result[key] == value
        need(same, f"its “{key}” is not what the dice give ({roll.working})")
