"""The storage of static files, which are joined, minified, hashed and compressed when collected."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from django.contrib.staticfiles.storage import staticfiles_storage
from django.core.files.base import ContentFile
from django.core.files.storage import Storage
from rcssmin import cssmin
from rjsmin import jsmin
from whitenoise.storage import CompressedManifestStaticFilesStorage

from pbp.web import script_joining

# In the order of the cascade. Once collected, the first holds them all.
ON_EVERY_PAGE = [
    f"css/{name}.css" for name in ("site", "prose", "story", "writing", "campaign", "dice", "scene")
]
ENTRIES = ("site.js", "rolls.js", "writing.js", "side.js")  # the scripts that pages link
NESTED_TEMPLATE = re.compile(r"\$\{(?:[^{}`]|\{[^{}`]*\})*`")
Sources = dict[str, tuple[Storage, str]]


def minified(name: str, source: str) -> str:
    if name.endswith(".css"):
        return str(cssmin(source))
    # rjsmin would take the spaces out of a template literal that is inside another.
    return source if NESTED_TEMPLATE.search(source) else str(jsmin(source))


def _read(storage: Storage, path: str) -> str:
    with storage.open(path) as file:
        return str(file.read().decode()).replace("\r\n", "\n")  # as Git on Windows checks it out


def joined(paths: Sources) -> dict[str, str]:
    """Our styles and scripts, as they are to be sent but for minifying."""
    ours = {n: _read(*paths[n]) for n in paths if re.fullmatch(r"css/.+\.css|js/.+\.js", n)}
    if not ours:
        return {}
    scripts = script_joining.join(ENTRIES, lambda name: ours[f"js/{name}"])
    return {
        **ours,
        ON_EVERY_PAGE[0]: "\n".join(ours[name] for name in ON_EVERY_PAGE),
        **{f"js/{name}": source for name, source in scripts.items()},
    }


class Assets(CompressedManifestStaticFilesStorage):  # type: ignore[misc]
    """Until they are collected, the files are served as they were written."""

    support_js_module_import_aggregation = True

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.url = cache(super().url)  # every page asks for a dozen

    def stored_name(self, name: str) -> str:
        return str(self.hashed_files.get(self.hash_key(name), name))

    def post_process(self, paths: Sources, dry_run: bool = False, **options: Any) -> Iterator[Any]:
        """Minifies first, so that a file's hash is of what is sent."""
        to_hash = {name.replace("\\", "/"): paths[name] for name in paths}  # Windows' separator
        for name, source in () if dry_run else joined(to_hash).items():
            self.delete(name)
            self.save(name, ContentFile(minified(name, source).encode()))
            to_hash[name] = (self, name)
        yield from super().post_process(to_hash, dry_run=dry_run, **options)

    def compress_files(self, paths: Iterable[str]) -> Iterator[tuple[str, str]]:
        """Pages link only the names that have a hash, and Brotli is most of a collection."""
        yield from super().compress_files(set(self.hashed_files.values()).intersection(paths))


def url(name: str) -> str:
    return staticfiles_storage.url(name)


def stylesheets() -> list[str]:
    """The addresses of the styles that every page links."""
    first = ON_EVERY_PAGE[0]
    address = staticfiles_storage.url(first)
    if not address.endswith(first):  # its name has a hash
        return [address]
    return [staticfiles_storage.url(name) for name in ON_EVERY_PAGE]
