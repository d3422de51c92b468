"""The plan of the Drowned Mint, drawn from shapes on a grid of squares."""

from io import BytesIO

from PIL import Image, ImageDraw, ImageFont

SQUARE, COLUMNS, ROWS = 50, 24, 24
PAPER, FLOOR, INK, FAINT, WATER = "#e6d8b8", "#faf3e0", "#3a2c1e", "#d9c9a5", "#a9c6c4"
Box = tuple[float, float, float, float]  # left, top, right and bottom, in squares

ROOMS: dict[str, Box] = {
    "The door": (2, 2, 7, 6),
    "Counting room": (2, 10, 11, 17),
    "Loft": (3, 19, 8, 22),
    "Mill race": (13, 2, 16, 22),
    "Sluice vault": (18, 3, 22, 9),
    "Assayer’s closet": (18, 18, 22, 22),
}
PASSAGES: list[Box] = [
    (0, 3, 2, 5),
    (4, 6, 6, 10),
    (5, 17, 6, 19),
    (11, 13, 13, 14),
    (16, 11, 21, 16),
    (19, 9, 20, 11),
    (19, 16, 20, 18),
]


def _pixels(box: Box, grown: int = 0) -> Box:
    left, top, right, bottom = (side * SQUARE for side in box)
    return left - grown, top - grown, right + grown, bottom + grown


def _dig(draw: ImageDraw.ImageDraw) -> None:
    spaces = [*ROOMS.values(), *PASSAGES]
    for grown, colour in ((22, "#cdbb94"), (7, INK), (0, FLOOR)):
        for box in spaces:
            draw.rounded_rectangle(_pixels(box, grown), grown, colour)
    for left, top, right, bottom in spaces:
        for x in range(int(left) + 1, int(right)):
            draw.line(_pixels((x, top, x, bottom)), FAINT, 2)
        for y in range(int(top) + 1, int(bottom)):
            draw.line(_pixels((left, y, right, y)), FAINT, 2)


def _furnish(draw: ImageDraw.ImageDraw) -> None:
    draw.rectangle(_pixels(ROOMS["Mill race"]), WATER)
    for row in range(4, 22):
        x = 13.3 + row * 7 % 4 * 0.5
        draw.arc(_pixels((x, row, x + 0.8, row + 0.4)), 20, 160, "#5f8b8c", 3)
    for plank in range(9):
        x = 13 + plank / 3
        draw.rectangle(_pixels((x, 13, x + 1 / 3, 14)), "#c49a62", INK, 2)
    for step in range(9):
        y = 6.2 + step * 0.28
        draw.line(_pixels((4, y, 6, y)), INK, 3)
    for x in (3, 5.75, 8.5):
        for y in (12, 13.5, 15):
            draw.rectangle(_pixels((x, y, x + 1.5, y + 0.6)), "#c49a62", INK, 3)
    draw.rectangle(_pixels((6.6, 20.6, 7.6, 21.6)), None, INK, 3)
    draw.ellipse(_pixels((18.6, 12.6, 20.4, 14.4)), None, INK, 7)
    draw.line(_pixels((18.6, 13.5, 20.4, 13.5)), INK, 4)
    draw.line(_pixels((19.5, 12.6, 19.5, 14.4)), INK, 4)
    for coin in range(28):
        x, y = 18.4 + coin * 5 % 14 * 0.22, 5.5 + coin * 3 % 11 * 0.26
        draw.ellipse(_pixels((x, y, x + 0.4, y + 0.4)), "#d5d8dc", INK, 2)


def drawn() -> bytes:
    picture = Image.new("RGB", (COLUMNS * SQUARE, ROWS * SQUARE), PAPER)
    draw = ImageDraw.Draw(picture)
    _dig(draw)
    _furnish(draw)
    font = ImageFont.load_default(27)
    for name, (left, top, right, _) in ROOMS.items():
        place = (left + right) / 2 * SQUARE, (top + 0.7) * SQUARE
        draw.text(place, name, INK, font, anchor="mm")
    data = BytesIO()
    picture.save(data, "PNG", compress_level=1)
    return data.getvalue()
