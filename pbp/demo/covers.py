"""The demo campaigns' pictures, drawn from shapes."""

from io import BytesIO

from PIL import Image, ImageDraw

SIDE = 1000  # several times the size that is kept, which smooths the edges


def _sky(top: str, bottom: str) -> tuple[Image.Image, ImageDraw.ImageDraw]:
    fade = Image.linear_gradient("L").resize((SIDE, SIDE))
    low, high = (Image.new("RGB", (SIDE, SIDE), colour) for colour in (bottom, top))
    picture = Image.composite(low, high, fade)
    return picture, ImageDraw.Draw(picture, "RGBA")


def _png(picture: Image.Image) -> bytes:
    data = BytesIO()
    picture.save(data, "PNG", compress_level=1)
    return data.getvalue()


def drowned_door() -> bytes:
    """A torchlit arch, half under water."""
    picture, draw = _sky("#10231f", "#2c4a3c")
    for row, y in enumerate(range(0, 700, 115)):
        for x in range(-110 * (row % 2), SIDE, 220):
            draw.rounded_rectangle((x, y, x + 205, y + 100), 14, "#ffffff12")
    for inset, colour in ((0, "#75806a"), (55, "#b4531d"), (115, "#e8922f"), (180, "#ffd77a")):
        box = (230 + inset, 150 + inset, 770 - inset, 1200)
        draw.rounded_rectangle(box, 270 - inset, colour)
    draw.rectangle((0, 680, SIDE, SIDE), "#0d2b30")
    for n, half in enumerate((215, 150, 180, 100, 55)):
        y = 710 + 56 * n
        draw.rounded_rectangle(
            (500 - half, y, 500 + half, y + 22), 11, (240, 165, 65, 235 - 35 * n)
        )
    return _png(picture)


def lighthouse() -> bytes:
    """A lighthouse at dusk, with dunes where the sea should be."""
    picture, draw = _sky("#1b1f4d", "#e58a62")
    for x, y in ((130, 110), (300, 70), (820, 90), (900, 480), (90, 470)):
        draw.circle((x, y), 7, "#fff6dd")
    for edge in (0, SIDE):
        draw.polygon([(590, 270), (edge, 150), (edge, 400)], "#ffe9a466")
    draw.ellipse((-400, 690, 620, 1300), "#b9764a")
    draw.polygon([(535, 330), (645, 330), (690, 830), (490, 830)], "#f6ecd9")
    draw.polygon([(525, 440), (655, 440), (664, 540), (516, 540)], "#a5332a")
    draw.polygon([(507, 640), (673, 640), (682, 740), (498, 740)], "#a5332a")
    draw.rectangle((548, 225, 632, 315), "#ffe9a4")
    draw.rectangle((515, 310, 665, 340), "#20182b")
    draw.polygon([(525, 230), (590, 155), (655, 230)], "#20182b")
    draw.ellipse((200, 770, 1400, 1350), "#e0a866")
    draw.ellipse((-500, 870, 640, 1400), "#7d4a38")
    return _png(picture)


def bell() -> bytes:
    """A bronze bell before the moon, over a viaduct."""
    picture, draw = _sky("#1d1230", "#5b3566")
    draw.circle((500, 400), 330, "#f3e9d2")
    draw.rectangle((485, 0, 515, 200), "#20182b")
    draw.rounded_rectangle((365, 180, 635, 640), 135, "#a8702c", corners=(True, True, False, False))
    draw.polygon([(365, 430), (635, 430), (715, 580), (285, 580)], "#a8702c")
    draw.rectangle((365, 580, 635, 640), "#f3e9d2")
    draw.circle((500, 615), 42, "#20182b")
    draw.rounded_rectangle((270, 560, 730, 605), 22, "#7d4f1d")
    draw.rectangle((0, 790, SIDE, SIDE), "#20182b")
    for x in range(35, SIDE, 245):
        draw.rounded_rectangle((x, 850, x + 195, 1200), 98, "#5b3566")
    return _png(picture)
