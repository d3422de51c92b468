"""Before Python 3.11.5, as on Debian 12, `(?:…)*+` keeps what its last, failed try had matched.

`(?>…)*+` means the same, and is right in every version.
"""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
TOKENS = re.compile(r"\\.|\[\^?(?:\\.|[^\]\\])*\]|\(\?>|\(|\)(?:(?:[+*?]|\{[\d,]+\})\+)?")


def unsafe(line):
    opened = []
    for token in TOKENS.findall(line):
        if token[0] == "(":
            opened.append(token)
        elif token[0] == ")":
            atomic = bool(opened) and opened.pop() == "(?>"
            if token != ")" and not atomic:
                return True
    return False


def test_every_possessive_group_is_atomic():
    assert unsafe(r"(?>[(]\((?:ab)++)*+") and not unsafe(r"(?>[(]\((?:ab)+)*+")
    files = [path for folder in ("pbp", "games") for path in (ROOT / folder).rglob("*.py")]
    assert [line for path in files for line in path.read_text().splitlines() if unsafe(line)] == []
