"""Since you were here, bookmarks and recaps."""

from tests.web.roles import SEATS

WHO = [(SEATS, "since dismiss-since bookmarks")]
