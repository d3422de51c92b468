"""All that a deadline can do."""

from enum import StrEnum


class Default(StrEnum):
    NONE = ""  # the GM is asked to step in
    NO_HELP = "no help"
    NO_SPEND = "no spend"
    RESULT_STANDS = "the result stands"
    TIE_STANDS = "the tie stands"
    FULL_MANEUVER = "the Maneuver does all that its margin allows"
