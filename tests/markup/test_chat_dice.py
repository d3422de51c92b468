"""Dice typed for another site stay text, and the preview says what to write."""

import pytest

from pbp import markup
from pbp.web.posts import preview


def hints(text):
    return [tag for _, tag in preview.of(lambda: markup.parse(text, notebook="/n/")).unrolled]


@pytest.mark.parametrize(
    ("text", "tags"),
    [
        ("/roll 1d20+5 adv\n/r 4d6dl1", ["[roll]1d20+5 adv[/roll]", "[roll]4d6dl1[/roll]"]),
        ("I duck. !ROLL 6d10cs>=8", ["[roll]6d10cs>=8[/roll]"]),
        ("I swing [[1d20+5]] and **miss**", ["[roll]1d20+5[/roll]"]),
        ("/gmroll d20", ["[roll secret]d20[/roll]"]),
        ("/r 1d20+5 to hit", ["[roll]…[/roll]"]),
        ("`/roll 2d6` and\n> /r 2d6", []),
        ("rock/roll 2d6, /r dnd, /roll over, [[D4]], [[Dave]], [roll]2d6[/roll]", []),
    ],
)
def test_the_preview_gives_the_tag_for_another_sites_dice(text, tags):
    assert hints(text) == tags
