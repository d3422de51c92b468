"""Joining our JavaScript modules into one file, which compresses a fifth better than they do apart.

It knows only the forms of `import` and `export` that our scripts use, and refuses any other.
"""

import posixpath
import re
from collections.abc import Callable, Iterable

JOINED = "joined.js"
_IMPORT = re.compile(r'^import (?:(\{[\w, ]+\}) from )?"(\.[\w./]+)";$', re.M)
_EXPORT = re.compile(r"^export (?=(?:const|class|function|async function) (\w+))", re.M)
_LEFT_OVER = re.compile(r"^(?:import|export) .*", re.M)
# Each module runs once, when it is first asked for, as it would in the browser.
_LOADER = """const loaded = {};
export const load = (name) => (loaded[name] ??= modules[name]());
"""


def join(entries: Iterable[str], read: Callable[[str], str]) -> dict[str, str]:
    """JOINED, and a stand-in for each module in it, so that any way to one finds the same copy."""
    bodies: dict[str, str] = {}
    stand_ins: dict[str, str] = {}

    def add(name: str) -> None:
        def required(line: re.Match[str]) -> str:
            other = posixpath.normpath(posixpath.join(posixpath.dirname(name), line[2]))
            add(other)
            return f'const {line[1]} = load("{other}");' if line[1] else f'load("{other}");'

        if name in bodies:
            return
        source = _IMPORT.sub(required, read(name))
        exports, source = f"{{{','.join(_EXPORT.findall(source))}}}", _EXPORT.sub("", source)
        if unknown := _LEFT_OVER.search(source):
            raise ValueError(f"{name} cannot be joined: {unknown[0]}")
        bodies[name] = f'"{name}"() {{\n{source}\nreturn {exports};\n}},\n'
        path = ("../" * name.count("/") or "./") + JOINED
        stand_ins[name] = (
            f'import {{ load }} from "{path}";\nexport const {exports} = load("{name}");'
        )

    for entry in entries:
        add(entry)
    return {JOINED: f"const modules = {{\n{''.join(bodies.values())}}};\n{_LOADER}", **stand_ins}
