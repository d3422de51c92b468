"""The HTML that is stored for what the site itself says in a post."""

from html import escape


def line(text: str, *, secret: bool = False) -> str:
    """A sentence of mechanics. Whatever follows its first line is folded away."""
    first, _, more = text.partition("\n")
    folded = f"<details><summary>{escape(first)}</summary>{escape(more)}</details>"
    start = '<li class="secret-line">' if secret else "<li>"
    return f"{start}{folded if more else escape(text)}</li>" if text else ""


def line_with_link(text: str, address: str, label: str) -> str:
    return f'<li>{escape(text)} <a href="{escape(address)}">{escape(label)}</a></li>'


def stub(words: str) -> str:
    """Stands for prose that is gone."""
    return f'<p class="stub">{escape(words)}</p>'


WITHDRAWN = stub("This text was withdrawn.")  # where an edit left nothing public
