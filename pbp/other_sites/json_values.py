"""A JSON file of any size, read a value at a time."""

import codecs
from collections.abc import Iterator
from typing import IO, Any, TypeVar

import ijson
from pydantic import BaseModel, ValidationError

from games.refusal import Refusal
from pbp.other_sites.files import File

LARGEST_VALUE = 2**20
DEEPEST = 50

Model = TypeVar("Model", bound=BaseModel)


class Values:
    """The members of the file's object, each with its name. `done` counts the bytes read.

    A list comes as `("name[]", None)`, and then as `("name", item)` for each item.
    """

    def __init__(self, file: File) -> None:
        self.done = 0
        self._file = file
        self._value_start = 0
        self._stream: IO[bytes] | codecs.StreamRecoder

    def read(self, size: int) -> bytes:
        """For ijson, which would hold a value of any length."""
        if self.done - self._value_start > LARGEST_VALUE + size > LARGEST_VALUE:
            raise Refusal(f"{self._file.name} holds a message or other value of over 1 MB.")
        chunk = self._stream.read(size)
        self.done += len(chunk)
        return chunk

    def __iter__(self) -> Iterator[tuple[str, Any]]:
        try:
            with self._file.open() as opened:
                self._stream = codecs.EncodedFile(opened, "utf-8", "utf-8-sig")
                events = ijson.basic_parse(self, use_float=True)
                if next(events)[0] != "start_map":
                    return
                for found in self._members(events, ""):
                    yield found
                    self._value_start = self.done
                next(events, None)  # raises if anything follows
        except (ijson.JSONError, UnicodeError) as error:
            raise Refusal(
                f"{self._file.name} is cut short, or is not valid JSON in UTF-8. Export it again."
            ) from error

    def _members(self, events: Iterator[Any], prefix: str) -> Iterator[tuple[str, Any]]:
        for event, key in events:
            if event == "end_map":
                return
            path, first = prefix + key, next(events)
            if (path, first[0]) == ("post_stream", "start_map"):
                yield from self._members(events, "post_stream.")
            elif first[0] == "start_array":
                yield f"{path}[]", None
                while (item := next(events))[0] != "end_array":
                    yield path, self._value(events, item)
            else:
                yield path, self._value(events, first)

    def _value(self, events: Iterator[Any], first: tuple[str, object], depth: int = 0) -> object:
        event, value = first
        if depth > DEEPEST:
            raise Refusal(f"{self._file.name} is nested over {DEEPEST} deep, as no export is.")
        if event == "start_map":
            members = {}
            while (key := next(events))[0] != "end_map":
                members[key[1]] = self._value(events, next(events), depth + 1)
            return members
        if event == "start_array":
            items = []
            while (item := next(events))[0] != "end_array":
                items.append(self._value(events, item, depth + 1))
            return items
        return value


def checked(model: type[Model], value: object, file: File, what: str) -> Model:
    try:
        return model.model_validate(value)
    except ValidationError as error:
        fault = error.errors()[0]
        field = ".".join(map(str, fault["loc"])) or "it"
        raise Refusal(
            f"In {file.name}, {what} is not as expected. {field}: {fault['msg']}."
        ) from None
