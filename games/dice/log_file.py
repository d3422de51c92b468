"""Reads a roll log's file twice, an entry at a time, so that it is never all in memory."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO

from games.dice import entries
from games.dice.entries import Flaw, Json, NotALog, need
from games.dice.json_stream import JsonStream


class LogFile:
    """Raises NotALog unless the whole file is one, whatever the order of its keys."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self.followed: set[int] = set()  # the entries that a follow-up names
        with _as_a_log():
            outline = self._outline()
        self.campaign, _ = entries.read_outline(outline)

    def _stream(self) -> JsonStream:
        self._file.seek(0)
        return JsonStream(self._file, entries.DECODER)

    def _outline(self) -> Json:
        """The file's object, with only the first item of each list."""
        stream = self._stream()
        is_object = stream.peek() == "{"
        keys = stream.keys() if is_object else [""]
        pairs = [(key, self._shortened(stream)) for key in keys]
        outline = entries.unrepeated(pairs)
        stream.expect("")
        need(is_object, "is not a JSON object")
        return outline

    def _shortened(self, stream: JsonStream) -> object:
        if stream.peek() != "[":
            return stream.value()
        first: list[object] = []
        for item in stream.items():
            first = first or [item]
            self._note_parents(item.get("body") if isinstance(item, dict) else None)
        return first

    def _note_parents(self, body: object) -> None:
        if not (isinstance(body, str) and ("continues" in body or "\\u" in body)):
            return
        # The checker stops at a malformed roll, and so never needs the parents of later ones.
        with suppress(ValueError, TypeError, LookupError, RecursionError):
            for roll in json.loads(body)["rolls"]:
                if "continues" in roll:
                    self.followed.add(roll["continues"][0])

    def entries(self) -> Iterator[object]:
        with _as_a_log():
            stream = self._stream()
            for key in stream.keys():  # noqa: SIM118 (it is not a dict)
                if key == "entries":
                    yield from stream.items()
                    return
                self._shortened(stream)


@contextmanager
def _as_a_log() -> Iterator[None]:
    try:
        with entries.reading("it"):
            yield
    except Flaw as flaw:
        raise NotALog(str(flaw)) from None
