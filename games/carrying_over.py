"""Carrying what was typed in a sheet's form over to the form as it has since become.

A list's fields are named `thing_3`, which holds the row's name, and `thing_3_cell`. Rows are
matched by that name and not by their place, since others may have come or gone.
"""

from __future__ import annotations

import re
from dataclasses import dataclass

from games import rows as lists
from games.fields import Answers, Layout, Rows, flatten, fold, same

_CELL = re.compile(r"(([a-z_]+?)_[0-9]+)(_.+)?")


@dataclass(frozen=True, slots=True)
class CarriedOver:
    answers: dict[str, list[str]]
    clashes: list[str]  # fields in which what was typed replaces another change
    stranded: list[str]  # fields of the old form whose answer has no place in the new one


def _rows(answers: Answers) -> dict[str, tuple[str, str]]:
    """Each row's list and name, by its first field. A list is numbered from 0."""
    found = filter(None, map(_CELL.fullmatch, answers))
    return {
        row[0]: (row[2], fold(" ".join(answers[row[0]])))
        for row in found
        if not row[3] and f"{row[2]}_0" in answers
    }


def _cells(answers: Answers, row: str) -> list[str]:
    return [name for name in answers if name == row or name.startswith(row + "_")]


def carry_over(began: Answers, typed: Answers, now: Answers) -> CarriedOver:
    """`now`, with each answer in `typed` that differs from `began`."""
    touched = {name for name in began if not same(typed.get(name, ()), began[name])}
    places = {name: name for name in began}
    free = _rows(now)
    for row, (kind, title) in _rows(began).items():
        cells = _cells(began, row)
        if not title and touched.isdisjoint(cells):
            continue
        place = next((each for each in free if free[each] == (kind, title)), "")
        if title and not place:  # it has gone, and comes back as a new row only if it was changed
            if touched.isdisjoint(cells) or not any(typed.get(row, ())):
                touched.difference_update(cells)
                continue
            touched.update(cells)
            place = next((each for each in free if free[each] == (kind, "")), "")
        free.pop(place, None)
        places |= {cell: place and place + cell.removeprefix(row) for cell in cells}
    answers, clashes, stranded = {name: list(answer) for name, answer in now.items()}, [], []
    for name in filter(touched.__contains__, began):
        place, mine = places[name], list(typed.get(name, ()))
        if place not in now:
            if any(mine) and not same(mine, began[name]):
                stranded.append(name)
            continue
        if any(now[place]) and not (same(now[place], began[name]) or same(now[place], mine)):
            clashes.append(place)
        answers[place] = mine
    return CarriedOver(answers, clashes, stranded)


def carry_over_in(layout: Layout, began: Answers, typed: Answers, now: Answers) -> CarriedOver:
    """`carry_over`, with each `Rows` field of the form merged row by row."""
    began, typed = dict(began), dict(typed)
    for name in (field.name for field in flatten(layout) if isinstance(field, Rows)):
        was, mine, theirs = (lists.unpacked(each.get(name, ())) for each in (began, typed, now))
        if was is not None and mine is not None and theirs is not None and was != mine:
            merged, clashes = lists.merged(was, mine, theirs)
            typed[name] = lists.packed(merged)
            began[name] = began.get(name, ()) if clashes else now[name]
    return carry_over(began, typed, now)
