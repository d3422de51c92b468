"""Lets a game's templates be Django's: `games/<key>/x.html` serves where `x.jinja` is missing."""

from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from jinja2 import pass_context
from jinja2.runtime import Context


def stand_in(name: str) -> str | None:
    """The source of a Jinja template that draws the Django one."""
    if not name.startswith("games/"):
        return None
    html = f"{name.removesuffix('.jinja')}.html"
    return "{{ django_template(" + repr(html) + ") }}"


@pass_context
def render(context: Context, name: str) -> SafeString:
    """With all that the including template has, and `display` under its released name too."""
    ours = context.environment.globals
    values = {key: value for key, value in context.get_all().items() if key not in ours}
    values["desk"] = values["display"]
    return render_to_string(name, values, values["request"], using="django")
