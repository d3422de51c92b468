"""Django's loader for the folder of templates, and then those of games' packages."""

from collections.abc import Iterator
from pathlib import Path

from django.template import Origin
from django.template.loaders import filesystem

from games import packages


class Loader(filesystem.Loader):
    """Leaves `.jinja` files to Jinja2, which shares the folder but is asked second."""

    def get_dirs(self) -> list[str | Path]:
        return [*super().get_dirs(), *packages.folders("templates")]

    def get_template_sources(self, template_name: str) -> Iterator[Origin]:
        if not template_name.endswith(".jinja"):
            yield from super().get_template_sources(template_name)
