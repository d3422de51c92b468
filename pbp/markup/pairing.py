"""Which of a section's style tags and spoiler bars have partners."""

from collections import defaultdict

from markdown_it.token import Token


def bare_styles(tokens: list[Token]) -> set[int]:
    """The ids of the tags that are never closed and stand like words, as in "[I] will go"."""
    bare: dict[str, list[Token]] = defaultdict(list)
    attached: dict[str, list[Token]] = defaultdict(list)
    for token in tokens:
        if token.type != "tag" or (tag := token.meta["tag"]).name in ("hr", "url", "email"):
            continue
        if not tag.closing:
            (bare if token.meta["bare"] else attached)[tag.name].append(token)
        elif waiting := attached[tag.name] or bare[tag.name]:
            waiting.pop()
    return {id(token) for waiting in bare.values() for token in waiting}


def bars(tokens: list[Token]) -> tuple[dict[int, bool], bool]:
    """By id, whether each || with a partner opens; and whether a spoiler is left in doubt.

    Those that hug their text pair up first, so that the "or" in "a || b ||x||" cannot show x.
    """
    opens: dict[int, bool] = {}
    rest: list[Token] = []
    last = None
    for token in (token for token in tokens if token.type == "bars"):
        if last and last.meta == {"before": False, "after": True} and token.meta["before"]:
            opens |= {id(rest.pop()): True, id(token): False}
            last = None
        else:
            rest.append(last := token)
    for first, second in zip(rest[::2], rest[1::2], strict=False):
        opens |= {id(first): True, id(second): False}
    one_sided = any(token.meta["before"] != token.meta["after"] for token in rest)
    return opens, one_sided and len(rest) % 2 == 1
