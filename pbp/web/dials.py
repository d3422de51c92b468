"""The shapes of a clock's face, as SVG paths about the origin."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from math import cos, sin, tau

RADIUS = 18


@dataclass(frozen=True)
class Dial:
    filled: str  # a wedge for each segment, clockwise from the top
    spokes: str  # between the empty ones


@cache
def dial(filled: int, segments: int) -> Dial:
    def rim(place: float) -> str:
        angle = tau * place / segments
        return f"{RADIUS * sin(angle):z.1f} {-RADIUS * cos(angle):z.1f}"

    wedges = (f"M0 0L{rim(n)}A{RADIUS} {RADIUS} 0 0 1 {rim(n + 1)}Z" for n in range(filled))
    empty = range(filled + 1 if filled else 0, segments)
    return Dial("".join(wedges), "".join(f"M0 0L{rim(n)}" for n in empty))
