"""`pbp roll`, `pbp odds` and `pbp verify`. None of them needs Django, settings or a database."""

from __future__ import annotations

import argparse
import gzip
import json
import re
import secrets
import shutil
import sys
import tempfile
import zlib
from contextlib import ExitStack
from pathlib import Path
from typing import IO

from games import dice
from games.dice import verify
from games.dice.entries import HEX_64
from games.dice.roll import plural
from games.refusal import Refusal


def register(commands: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    roll = _notation_command(commands, "roll", "roll dice, or score dice from a real table")
    roll.add_argument("--faces", metavar="6,4,1", help="score these faces instead of rolling")
    roll.set_defaults(run=run_roll)

    _notation_command(commands, "odds", "the exact chance to pass").set_defaults(run=run_odds)

    check = commands.add_parser("verify", help="check a downloaded roll log")
    check.add_argument("file", type=Path, metavar="FILE")
    check.add_argument(
        "--against", type=Path, metavar="OLDER", help="an earlier copy that FILE must carry on from"
    )
    check.add_argument(
        "--accept-key",
        type=_key,
        action="append",
        default=[],
        metavar="HEX",
        help="trust this signing key, which the campaign took on when it moved",
    )
    check.add_argument(
        "--witness",
        type=_hash,
        action="append",
        default=[],
        metavar="HASH",
        help="a hash from a session's closing summary, as mail or Discord kept it",
    )
    check.set_defaults(run=run_verify)


def _notation_command(
    commands: argparse._SubParsersAction[argparse.ArgumentParser], name: str, summary: str
) -> argparse.ArgumentParser:
    parser = commands.add_parser(name, help=summary)
    # argparse takes only plain negative numbers as arguments, and would read -1s as an option.
    parser._negative_number_matcher = re.compile(r"-(\d|d[\d%f])", re.IGNORECASE)
    parser.add_argument("notation", nargs="+", metavar="NOTATION", help="such as 5D -1s Ob3")
    parser.add_argument("--json", action="store_true", help="answer in JSON")
    return parser


def _key(text: str) -> str:
    if not HEX_64.fullmatch(text.strip().lower()):
        raise argparse.ArgumentTypeError("a key is 64 hex digits")
    return text


def _hash(text: str) -> str:
    """Alone or in its sentence, and perhaps broken over two lines by a mail program."""
    words = re.findall(r"\w+", text.lower())
    joined = ("".join(words[at : at + most]) for most in (1, 2) for at in range(len(words)))
    found = {each for each in joined if HEX_64.fullmatch(each)}
    if len(found) != 1:
        raise argparse.ArgumentTypeError("give one hash of 64 hex digits, as in a closing summary")
    return found.pop()


def _faces(text: str) -> list[int]:
    faces = text.strip().strip("[]").replace(",", " ").split()
    for face in faces:
        if not re.fullmatch("[0-9]{1,4}", face):
            raise Refusal(f"“{face}” is not a face. Give whole numbers, as in --faces 6,4,1.")
    return [int(face) for face in faces]


def run_roll(args: argparse.Namespace) -> int:
    notation = dice.parse(" ".join(args.notation))
    if args.faces is None:
        roll = dice.score(notation, lambda sides: secrets.randbelow(sides) + 1)
    else:
        roll = dice.score_faces(notation, _faces(args.faces))
    if args.json:
        print(json.dumps({"notation": roll.notation, "dice": roll.pairs, "result": roll.result}))
    else:
        print(f"{roll.notation}: {notation.words()}")
        print("Dice:", " ".join(str(die.face) for die in roll.dice) or "none")
        print("Result:", roll.working)
    return 0


def run_odds(args: argparse.Namespace) -> int:
    notation = dice.parse(" ".join(args.notation))
    chance = dice.odds(notation)
    if args.json:
        print(json.dumps({"pass": chance}))
    else:
        print(f"{notation.canonical}: {notation.words()}")
        print(f"Chance to pass: {chance * 100:.10g}%")
    return 0


def _open(path: Path, opened: ExitStack) -> IO[bytes]:
    """A log is read twice, so one from a pipe, or one saved still gzipped, is first copied."""
    try:
        file = opened.enter_context(path.open("rb"))
        packed = file.peek(2).startswith(b"\x1f\x8b")
        if file.seekable() and not packed:
            return file
        copy = opened.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        shutil.copyfileobj(gzip.GzipFile(fileobj=file) if packed else file, copy)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise verify.NotALog(f"{path} is a damaged gzip file") from None
    except OSError as error:
        raise Refusal(f"Cannot read {path}: {error.strerror}.") from None
    return copy


def run_verify(args: argparse.Namespace) -> int:
    try:
        with ExitStack() as opened:
            older = _open(args.against, opened) if args.against else None
            file = _open(args.file, opened)
            report = verify.check_file(file, against=older, accept_keys=args.accept_key)
        witnessed = sorted({verify.witnessed(report, known) for known in args.witness})
    except OSError as error:
        raise Refusal(f"Cannot read the log: {error.strerror}.") from None
    except verify.NotALog as error:
        print(f"Not a whole roll log: {error}.", file=sys.stderr)
        return 2
    except verify.Unsound as error:
        print(f"Unsound at {error}")
        return 1
    print(f"Sound: {plural(len(report.hashes), 'entry', 'entries')} of campaign {report.campaign}.")
    if older is not None:
        print("It carries on from the older copy.")
    for n in witnessed:
        print(f"Entry {n} has the witnessed hash, so nothing up to it has changed since.")
    print(f"Key: {report.openings[0][2]}")
    for n, reason, key in report.openings[1:]:
        print(f"Opened again at number {n} ({reason}), with key {key}")
    print(f"Newest hash: {report.hashes[-1]}")
    for roller, tally in report.rollers.items():
        rolled = plural(tally.entries, "roll entry", "roll entries")
        print(f"Roller {roller}: {rolled}; {_unproven(tally)}.")
    return 0


def _unproven(tally: verify.Tally) -> str:
    counts = [
        (tally.sealed, "sealed", "sealed"),
        (tally.voided, "voided", "voided"),
        (tally.empty_nonces, "empty nonce", "empty nonces"),
        (tally.replaced_commitments, "replaced commitment", "replaced commitments"),
        (tally.unparsed, "unparsed notation", "unparsed notations"),
        (tally.unseen_parents, "follow-up of a sealed roll", "follow-ups of sealed rolls"),
    ]
    found = ", ".join(plural(*count) for count in counts if count[0])
    return f"not proven: {found}" if found else "nothing left unproven"
