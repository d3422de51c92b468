"""Save this release's backup and export of the demo: python -m tests.hosting.make_fixtures

Run it once for each release. Keep the files of earlier ones, which every later release must open.
"""

import tempfile
import tomllib
from pathlib import Path

from tests.hosting.sites import ROOT, Site
from tests.other_sites import samples


def _old_game():
    picture = [samples.discord_attachment("media/ford.png")]
    messages = (
        samples.discord_message(1, "Ada_77", "We reach the ford at dusk.", attachments=picture),
        samples.discord_message(2, "Bram_of_old", "I try its depth with a pole."),
    )
    export = samples.discord_export(*messages)
    return samples.zipped({"game.json": export, "media/ford.png": samples.png("navy")})


if __name__ == "__main__":
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    fixtures = Path(__file__).resolve().parent / "fixtures"
    fixtures.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        site = Site(Path(scratch) / "data", postgres=False)
        site.run("prepare")
        site.run("demo", module="tests.hosting.furnish")
        (old_game := Path(scratch) / "old-game.zip").write_bytes(_old_game())
        site.run("import-posts", "torchbearer", old_game)
        site.run("personal", module="tests.hosting.furnish")
        print(site.run("backup", fixtures / f"backup-{version}.zip"), end="")
        print(site.run("export", "torchbearer", fixtures / f"export-{version}.zip"), end="")
