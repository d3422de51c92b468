"""The values that a deed reads or changes, each as JSON under a name.

"turn" is the party's, "3.checks" is on character 3's sheet, and so are "3.rating.Scout" and
"3.stock.Rations".
"""

from typing import Any

from games.torchbearer.sheet import Rating, Sheet
from games.torchbearer.state import Party, Table

_MARKS = ("passes", "fails", "attempts")


def owner(name: str) -> int | None:
    first = name.partition(".")[0]
    return int(first) if first.isdigit() else None


def _parts(name: str) -> tuple[str, str]:
    field, _, detail = name.partition(".")[2].partition(".")
    return field, detail


def get(table: Table, name: str) -> Any:
    who = owner(name)
    if who is None:
        return table.party.model_dump(mode="json", include={name})[name]
    sheet, (field, detail) = table.sheet(who), _parts(name)
    if field == "rating":
        return sheet.rating(detail).model_dump(exclude_defaults=True)
    if field == "stock":
        return sum(item.count for item in sheet.items if item.name == detail)
    return sheet.model_dump(mode="json", include={field})[field]


def put(table: Table, name: str, value: Any) -> Table:
    who, now = owner(name), get(table, name)
    if value == now:
        return table
    if who is None:
        parsed = getattr(Party.model_validate({name: value}), name)
        return table.with_party(table.party.but(**{name: parsed}))
    sheet, (field, detail) = table.sheet(who), _parts(name)
    if field == "rating":
        sheet = sheet.with_rating(detail, Rating.model_validate(value))
    elif field == "stock":
        for _ in range(abs(value - now)):
            sheet = sheet.stocked(detail, 1 if value > now else -1)
    else:
        sheet = sheet.but(**{field: getattr(Sheet.model_validate({field: value}), field)})
    return table.with_sheet(who, sheet.with_conditions(sheet.conditions))


def carried_over(name: str, value: Any, before: Any, after: Any) -> Any:
    """`value`, with a change that was made by hand or by an undo, from `before` to `after`."""
    if before == after:
        return value
    if value == before or isinstance(value, str):
        return after
    if isinstance(value, int):
        return max(int(name == "turn"), value + after - before)
    if isinstance(value, dict):
        return _rating(value, before, after)
    if name == "lights":
        return _lights(value, before, after)
    kept = [each for each in value if each in after or each not in before]
    kept += [each for each in after if each not in before and each not in kept]
    return sorted(kept, key=lambda toll: toll["turn"]) if name == "tolls" else kept


def _rating(value: dict[str, Any], before: dict[str, Any], after: dict[str, Any]) -> dict[str, Any]:
    """Marks add up only beside the same rating. Otherwise what was set by hand stays."""
    if not value.get("value") == before.get("value") == after.get("value"):
        return after
    marks = {m: max(0, value.get(m, 0) + after.get(m, 0) - before.get(m, 0)) for m in _MARKS}
    return Rating.model_validate(after | marks).model_dump(exclude_defaults=True)


def _lights(*versions: list[dict[str, Any]]) -> list[dict[str, Any]]:
    value, before, after = (
        {(each["number"], each["kind"], each["bearer"]): each for each in lights}
        for lights in versions
    )
    merged = {key: each for key, each in value.items() if key in after or key not in before}
    for key, each in after.items():
        if key in before and key in merged:
            merged[key] = each | {"left": merged[key]["left"] + each["left"] - before[key]["left"]}
        elif key not in before:
            merged[key] = each
    return list(merged.values())
