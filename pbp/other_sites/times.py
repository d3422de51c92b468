"""Times as forums print them."""

import re
from contextlib import suppress
from datetime import date, datetime, time, timedelta, tzinfo
from typing import Annotated

from pydantic import AfterValidator

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})[a-z]*+\.?"
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th|\.)?"
_YEAR = r"(?P<year>\d{4}|'?\d{2})\b"
# 01/02/2024 is left out: nothing on a page says which number is the month.
_DATES = [
    re.compile(pattern)
    for pattern in (
        rf"\b{_DAY}[ -]{_MONTH},?[ -]{_YEAR}",
        rf"\b{_MONTH} {_DAY},? {_YEAR}",
        r"\b(?P<year>\d{4})[-/.](?P<month>\d{1,2})[-/.](?P<day>\d{1,2})",
        rf"\b(?P<day>\d{{1,2}})\.(?P<month>\d{{1,2}})\.{_YEAR}",
    )
]
_CLOCK = re.compile(r"(?<!\d)(\d{1,2}):(\d{2})(?::(\d{2}))?(?: ?([ap])\.?m\b)?")
_NAMED_DAY = re.compile(r"\b(today|yesterday)\b")
_AGO = re.compile(r"\b(\d{1,4}|an?) (second|minute|hour|day|week)s? ago\b")


def plausible(moment: datetime) -> datetime:
    if not 1970 < moment.year < 2100:
        raise ValueError("the year is not one in which anyone posted")
    return moment


Moment = Annotated[datetime, AfterValidator(plausible)]


def zoned(moment: datetime, zone: tzinfo) -> datetime:
    return moment if moment.tzinfo else moment.replace(tzinfo=zone)


def stamped(text: str, zone: tzinfo) -> datetime | None:
    """From a `datetime` attribute."""
    with suppress(ValueError):
        return zoned(plausible(datetime.fromisoformat(text.strip())), zone)
    return None


def printed(text: str, zone: tzinfo) -> datetime | None:
    words = " ".join(text.lower().split())
    rest = _CLOCK.sub("", words)
    found = next(filter(None, (pattern.search(rest) for pattern in _DATES)), None)
    if not found:
        return None
    year = int(found["year"].lstrip("'"))
    year += 0 if year > 99 else 1900 if year > 80 else 2000
    month = _MONTHS.index(found["month"]) + 1 if found["month"] in _MONTHS else int(found["month"])
    with suppress(ValueError):
        day = date(year, month, int(found["day"]))
        return plausible(datetime.combine(day, _clock(words), zone))
    return None


def relative(text: str, zone: tzinfo, saved: datetime) -> datetime | None:
    """Such as "Yesterday, 4:43 pm" or "5 minutes ago", on a page that was saved at `saved`."""
    words, now = " ".join(text.lower().split()), saved.astimezone(zone)
    if ago := _AGO.search(words):
        return now - timedelta(**{f"{ago[2]}s": int(ago[1]) if ago[1].isdigit() else 1})
    if named := _NAMED_DAY.search(words):
        day = now.date() - timedelta(days=named[1] == "yesterday")
        with suppress(ValueError):
            return datetime.combine(day, _clock(words), zone)
    return None


def _clock(words: str) -> time:
    if not (clock := _CLOCK.search(words)):
        return time()
    hour = int(clock[1]) % 12 + 12 * (clock[4] == "p") if clock[4] else int(clock[1])
    return time(hour, int(clock[2]), int(clock[3] or 0))
