"""Reads a JSON file a value at a time.

Every value goes through the standard library's decoder, as a whole file would: other parsers
differ from it over repeated keys, long numbers and lone surrogates.
"""

import codecs
import json
import re
from collections.abc import Iterator
from typing import IO, Any

_SPACE = re.compile(r"[ \t\n\r]*")
_CHUNK = 1 << 18
_LOOKAHEAD = 16  # more than a decoder reads of a number, word or escape before it gives up


class Malformed(Exception):
    def __init__(self, line: int, column: int) -> None:
        super().__init__(f"line {line}, column {column}")


class JsonStream:
    def __init__(self, file: IO[bytes], decoder: json.JSONDecoder) -> None:
        start = file.read(4)
        self._file, self._decoder = file, decoder
        self._letters = codecs.getincrementaldecoder(json.detect_encoding(start))("surrogatepass")
        self._text, self._at, self._ended = self._letters.decode(start), 0, False
        self._lines = self._columns = 0  # before the text that is held
        self._read_on()

    def _place(self, at: int) -> tuple[int, int]:
        newline = self._text.rfind("\n", 0, at)
        column = self._columns + at if newline < 0 else at - newline - 1
        return self._lines + self._text.count("\n", 0, at), column

    def _malformed(self, at: int) -> Malformed:
        line, column = self._place(at)
        return Malformed(line + 1, column + 1)

    def _read_on(self) -> None:
        self._lines, self._columns = self._place(self._at)
        data = self._file.read(max(_CHUNK, len(self._text) - self._at))
        self._ended = not data
        self._text = self._text[self._at :] + self._letters.decode(data, self._ended)
        self._at = 0

    def peek(self) -> str:
        """The next character that is not a space; empty at the end."""
        while True:
            if space := _SPACE.match(self._text, self._at):
                self._at = space.end()
            if self._at < len(self._text) or self._ended:
                return self._text[self._at : self._at + 1]
            self._read_on()

    def expect(self, *marks: str) -> str:
        if (mark := self.peek()) not in marks:
            raise self._malformed(self._at)
        self._at += len(mark)
        return mark

    def value(self) -> Any:
        self.peek()
        while True:
            surely_whole = len(self._text) - _LOOKAHEAD
            try:
                value, end = self._decoder.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                cut_short = error.pos > surely_whole or error.msg.startswith("Unterminated")
                if self._ended or not cut_short:
                    raise self._malformed(error.pos) from None
            else:
                if self._ended or end <= surely_whole:
                    self._at = end
                    return value
            self._read_on()

    def _members(self, opening: str, closing: str) -> Iterator[None]:
        self.expect(opening)
        if self.peek() == closing:
            self.expect(closing)
            return
        yield
        while self.expect(",", closing) == ",":
            yield

    def items(self) -> Iterator[Any]:
        """Of a list."""
        return (self.value() for _ in self._members("[", "]"))

    def keys(self) -> Iterator[str]:
        """Of an object. The caller reads each one's value."""
        for _ in self._members("{", "}"):
            if self.peek() != '"':
                raise self._malformed(self._at)
            key = self.value()
            self.expect(":")
            yield key
