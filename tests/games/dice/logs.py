"""Writes signed logs as a host would, honest or not."""

import json
from hashlib import sha256
from pathlib import Path

from games.dice import log, parse, score
from games.dice.stream import Stream

CASES = Path(__file__).parents[2] / "cases/roll-log"
INDEX = json.loads((CASES / "index.json").read_text("utf-8"))
ROLLER = "a" * 16


class Host:
    def __init__(self):
        self.private, self.campaign = bytes(32), "c" * 32
        self.entries, self.prev, self.faces = [], log.ZERO_HASH, {}
        self.open("new")

    def append(self, kind, body, **changes):
        body = body if isinstance(body, str) else json.dumps(body)
        values = {"n": len(self.entries), "prev": self.prev, "time": "2026-01-01T00:00:00Z"}
        values |= {"kind": kind, "roller": ROLLER, "next": "-", "digest": log.digest(body)}
        if kind in ("commit", "roll"):
            self.seed = sha256(self.prev.encode()).digest()
            values["next"] = log.commitment(self.seed)
        values |= changes
        header = log.Header(self.campaign, **values)
        self.entries.append(values | {"sig": log.sign(self.private, header), "body": body})
        self.prev = header.hash()
        return len(self.entries) - 1

    def open(self, reason):
        self.append("open", {"key": log.public_key(self.private), "reason": reason}, roller="-")
        self.append("commit", {})

    def roll(self, text, parent=None, *, nonce="abc", times=1, **changes):
        stream, rolls = Stream(self.seed, nonce), []
        known = self.faces.get(parent, [])
        for _ in range(times):
            earlier = iter(known)
            roll = score(parse(text), lambda sides, e=earlier: next(e, 0) or stream.draw(sides))
            link = {} if parent is None else {"continues": [parent, 0]}
            logged = {"label": "", "notation": text, "dice": roll.pairs[len(known) :]}
            rolls.append(logged | {"result": roll.result} | link | changes)
            self.faces[len(self.entries)] = [die.face for die in roll.dice]
        return self.append("roll", {"seed": self.seed.hex(), "nonce": nonce, "rolls": rolls})

    def void(self, target):
        return self.append("void", {"target": target})

    def text(self):
        return json.dumps(
            {"format": log.FORMAT, "campaign": self.campaign, "entries": self.entries}
        )
