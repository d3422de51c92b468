"""Any colour or size that people ask for, as the nearest class that both themes can show."""

import colorsys
import re

from PIL import ImageColor

_HUES = {15: "red", 45: "orange", 70: "yellow", 165: "green", 195: "teal", 255: "blue"}
_HUES |= {305: "purple", 345: "pink", 361: "red"}
_NAMED = {"pink": "pink", "brown": "orange"}  # by hue, both are reds
_SIZE_WORDS = {"tiny": 1, "x-small": 1, "small": 2, "big": 5, "large": 5, "x-large": 6, "huge": 7}


def colour(typed: str) -> str | None:
    typed = typed.casefold().replace(" ", "")[:40]
    if typed in _NAMED:
        return f"colour-{_NAMED[typed]}"
    try:
        rgb = ImageColor.getrgb(f"#{typed}" if re.fullmatch("[0-9a-f]{6}", typed) else typed)
    except ValueError:
        return None
    hue, saturation, value = colorsys.rgb_to_hsv(*(min(part, 255) / 255 for part in rgb[:3]))
    if saturation < 0.15 or value < 0.15:
        return "colour-grey" if 0.25 < value < 0.85 else None
    return "colour-" + next(name for limit, name in _HUES.items() if hue * 360 < limit)


def size(typed: str) -> str | None:
    """Forums count in steps from 1 to 7, in pixels or points, or in per cent."""
    typed = typed.casefold()
    match = re.fullmatch(r"([+-]?)(\d{1,4}(?:\.\d+)?) ?(px|pt|%|r?em)?", typed)
    if typed in _SIZE_WORDS:
        scale = _SIZE_WORDS[typed] / 3.5
    elif not match:
        return None
    elif match[1]:
        scale = 1 + float(match[1] + match[2]) / 4
    elif (match[3] or "").endswith("em"):
        scale = float(match[2])
    else:
        number = float(match[2])
        scale = number / (100 if match[3] == "%" or number >= 50 else 3.5 if number <= 7 else 14)
    if 0.85 < scale < 1.1:
        return None
    return "size-small" if scale < 1 else "size-large" if scale < 1.6 else "size-huge"
