"""Lists numbered as in a rulebook's tables, "1-3." or "01–50.", which Markdown does not know."""

import re

from markdown_it.token import Token

_MARKER = re.compile(r" ?(\d{1,4}(?: ?[-–—‑−] ?\d{1,4})?[.):])[ \t\xa0\u3000]++(?=\S)", re.ASCII)
_NOT_MARKDOWN = re.compile(r"^ ?(?:0\d{1,3}|\d{1,4} ?[-–—‑−] ?\d{1,4})[.):]", re.M | re.ASCII)
_SLOTS = re.compile("(?:\ufffc\\d+\ufffc)+")


def _runs(lines: list[str]) -> list[dict[int, re.Match[str]]]:
    """The markers of each list, by line. A paragraph that is not indented ends one."""
    runs: list[dict[int, re.Match[str]]] = [{}]
    after_a_blank = False
    for index, line in enumerate(lines):
        if _SLOTS.fullmatch(line.strip()):  # a secret must not change how the rest is read
            continue
        if marker := _MARKER.match(line):
            runs[-1][index] = marker
        elif line.startswith("#") or (after_a_blank and line[:2].strip()):
            runs.append({})
        after_a_blank = not line.strip()
    return runs


def take(text: str) -> tuple[str, dict[int, str]]:
    """The text with each such marker made "1.", and what was typed there, by line."""
    if not _NOT_MARKDOWN.search(text):
        return text, {}
    lines, typed = text.split("\n"), {}
    for run in _runs(lines):
        if len(run) > 1 and any(_NOT_MARKDOWN.match(marker[0]) for marker in run.values()):
            for index, marker in run.items():
                lines[index], typed[index] = f"1. {lines[index][marker.end() :]}", marker[1]
    return "\n".join(lines), typed


def put_back(tokens: list[Token], typed: dict[int, str]) -> bool:
    """Says whether every one of those lines did begin an item."""
    left = dict(typed)
    for token in tokens:
        if token.type == "list_item_open" and token.map and token.map[0] in left:
            token.info = left.pop(token.map[0])
    return not left
