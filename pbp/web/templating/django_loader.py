"""Django's loader for the folder of templates."""

from collections.abc import Iterator

from django.template import Origin
from django.template.loaders import filesystem


class Loader(filesystem.Loader):
    """Leaves `.jinja` files to Jinja2, which shares the folder but is asked second."""

    def get_template_sources(self, template_name: str) -> Iterator[Origin]:
        if not template_name.endswith(".jinja"):
            yield from super().get_template_sources(template_name)
