"""The formatting help. Each example is read by the real parser, so none can go out of date."""

from functools import lru_cache

from pbp import markup
from pbp.web.posts import preview

_TABLE = [markup.Person("Wren", 1, 1)]
_SPOKEN = markup.Speakable([markup.Language("Elvish", tuple(_TABLE))])
_TYPED = {
    "Text": [
        "**bold**, *italic*, ~~struck~~",
        "[b]bold[/b], [u]underlined[/u], [color=red]red[/color]",
        "# A heading",
        "- rope\n- torches",
        "18. Wren\n12. The rat",
        "+ 1D gear\n- 1D injured",
        "[table][tr][td]Rope[/td] [td]1[/td][/tr][/table]",
        "-# Small print",
        "[quote=Wren]Mind the step.[/quote]",
        "[a link](https://example.org)",
        "Ask [[Wren]] about [[The Old Mill|the mill]].",
        "@Wren, your turn.",
        "((Back on Monday.))",
        "It was ||the butler||.",
        "It was >!the maid!<.",
        "[spoiler=The plan]Run.[/spoiler]",
        "`[b]as typed[/b]`",
    ],
    "Secrets": ["[gm]I pocket it.[/gm]", "[private=Wren]Follow me.[/private]"],
    "Languages": ["She says [language=Elvish]speak, friend[/language]."],
    "Dice": [
        "[roll]2d6+1[/roll]",
        "[roll=Climb]5D Ob3[/roll]",
        "[roll secret]1d20[/roll]",
        "[roll=Attack]1d20+5 adv dc15[/roll]",
        "[roll]d% under45[/roll]",
        "[roll]3d6kh1[/roll]",
        "[roll]4d6dl1[/roll]",
        "[roll]2d6ro1ro2[/roll]",
        "[roll]6d10!cs>=8[/roll]",
        "[roll]3d6*10[/roll]",
        "[roll]4dF+2[/roll]",
    ],
}


def _shown(typed: str, notebook: str) -> preview.Preview:
    return preview.of(
        lambda: markup.parse(typed, _TABLE, notebook=notebook, languages=lambda: _SPOKEN)
    )


@lru_cache(maxsize=50)
def by_topic(notebook: str = "") -> list[tuple[str, list[tuple[str, preview.Preview]]]]:
    return [
        (topic, [(each, _shown(each, notebook)) for each in typed])
        for topic, typed in _TYPED.items()
    ]
