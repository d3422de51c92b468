"""Whether an element of a saved page was private or hidden. In doubt, it was."""

import re
from collections.abc import Mapping

Attributes = Mapping[str, str | None]

# Add-ons differ, but name their classes and attributes alike: hidebox, bbCodeBlock--hide, gm-only.
_NAMED = re.compile(
    r"hid(?:e|den)|private|secret|whisper|invisible|restricted"
    r"|(?:gm|dm|mod|staff|admin|member)s?[-_]*+(?:only|note)|(?:^|\s)(?:gm|dm|note|d-none)(?:\s|$)",
    re.I,
)
# These hide something from small screens, or only a link's underline.
_LAYOUT = re.compile(r"responsive[-_]hide|--hideLinks", re.I)
_NOUGHT = r"(?:0++\.?0*+|\.0++)(?![\d.])"
_STYLED = re.compile(
    r"(?:^|;)(?:display:none|(?:content-)?visibility:(?:hidden|collapse)"
    rf"|(?:opacity|font-size|(?:max-)?(?:height|width)):{_NOUGHT}|font-size:[12](?:px|pt|%)"
    rf"|color:(?:transparent|#[\da-f]{{6}}00\b|#[\da-f]{{3}}0\b|(?:rgb|hsl)a\([^)]*[,/]{_NOUGHT})"
    r"|(?:left|top|text-indent):-\d{3}|clip(?:-path)?:)"
)
_NOISE = re.compile(r"\s++|/\*.*?\*/|!important", re.S)


def styles(attributes: Attributes) -> dict[str, str]:
    declared = _NOISE.sub("", (attributes.get("style") or "").lower()).split(";")
    return {name: value for name, _, value in (each.partition(":") for each in declared) if value}


def is_named_private(attributes: Attributes) -> bool:
    data = [name for name, value in attributes.items() if name[:5] == "data-" and value != "false"]
    return any(map(_NAMED.search, (_LAYOUT.sub("", attributes.get("class") or ""), *data)))


def is_unseen(attributes: Attributes) -> bool:
    if "hidden" in attributes or attributes.get("aria-hidden") == "true":
        return True
    if (attributes.get("color") or "").lower() == "transparent":
        return True
    style = styles(attributes)
    behind = style.get("background-color") or style.get("background")
    declared = ";".join(f"{name}:{value}" for name, value in style.items())
    return bool(_STYLED.search(declared) or (behind and behind == style.get("color")))


def is_hidden(attributes: Attributes) -> bool:
    return bool(attributes) and (is_named_private(attributes) or is_unseen(attributes))
