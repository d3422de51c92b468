"""What a reader finds in another site's files."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import datetime
from typing import IO


@dataclass(frozen=True)
class OldThread:
    source: str  # a reader's key, such as "phpbb". It is stored, and never changes
    id: str  # the same for all its pages, and different for every other thread of any site
    title: str
    doubt: str = ""  # why it must start private: a sentence for the GM


@dataclass(frozen=True)
class OldPicture:
    """A picture that came in the upload. One that did not is a link in the body."""

    path: str  # the same wherever that file is shown
    size: int  # in bytes
    open: Callable[[], AbstractContextManager[IO[bytes]]]  # until the reader's next record
    description: str  # as markup
    otherwise: str  # markup that stands in its place if it cannot be stored


@dataclass(frozen=True)
class OldPost:
    thread: OldThread
    id: str  # its source's, within the thread
    order: int  # its place in the thread, whatever the order of the files. Below 2**63
    author: str
    speaker: str  # empty: the author as themself
    time: datetime  # with a zone
    # Our markup, which rolls nothing and mentions nobody. What was private is inside `[gm]`.
    body: tuple[str | OldPicture, ...]


@dataclass(frozen=True)
class LeftOut:
    what: str  # such as "system notices". Those with the same words are counted together
    count: int = 1


@dataclass(frozen=True)
class Progress:
    done: int  # bytes, unpacked
    total: int


Record = OldPost | LeftOut | Progress
