"""Installing a game's package into a folder of its own, with no registry and no build backend."""

import subprocess
import sys
import tomllib
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

DARE = Path(__file__).parent / "third_game"


def wheel(source, folder):
    """What a backend makes of its `pyproject.toml`. `.ci/run` has the real one build Dare."""
    project = tomllib.loads((source / "pyproject.toml").read_text())["project"]
    name, version = project["name"], project["version"]
    module = name.replace("-", "_")
    records = {
        "METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n",
        "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        "RECORD": "",
        "entry_points.txt": "".join(
            f"[{group}]\n" + "".join(f"{key} = {target}\n" for key, target in points.items())
            for group, points in project["entry-points"].items()
        ),
    }
    path = Path(folder) / f"{module}-{version}-py3-none-any.whl"
    with ZipFile(path, "w") as packed:
        for file in (source / module).rglob("*"):
            if file.is_file() and file.suffix != ".pyc":
                packed.writestr(file.relative_to(source).as_posix(), file.read_bytes())
        for record, text in records.items():
            packed.writestr(f"{module}-{version}.dist-info/{record}", text)
    return path


def install(source, target, *, pip=True):
    """Unpacking a wheel leaves the same files as pip does, and saves a second."""
    with TemporaryDirectory() as scratch:
        built = wheel(source, scratch)
        if pip and find_spec("pip"):  # an environment made by uv has none
            command = [sys.executable, "-m", "pip", "--isolated", "--disable-pip-version-check"]
            command += ["install", "--no-index", "--no-deps", "--no-compile", "--target", target]
            subprocess.run([*command, built], check=True, capture_output=True)
        else:
            with ZipFile(built) as packed:
                packed.extractall(target)
    return target
