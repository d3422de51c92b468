"""The line of a closing summary that gives the roll log's newest hash, for others to keep."""

import re

from pbp.rolls.models import Log

# Stored lines are known by this shape, so a new wording must keep it.
_SHAPE = re.compile(r"[^\d:]+ \d+, [^\d:]+ [0-9a-f]{64}")


def sentence(log: Log) -> str:
    return f"The roll log stands at entry {log.length - 1}, with the hash {log.head}"


def is_one(line: str) -> bool:
    """Of a closing summary's lines."""
    return bool(_SHAPE.fullmatch(line))
