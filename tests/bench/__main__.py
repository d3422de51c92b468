"""Measures pbp, on Linux: python -m tests.bench FOLDER [GROUP ...]

FOLDER keeps the long campaigns between runs, since making them takes minutes.
"""

import argparse
import json
import shutil
import tempfile
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from tests.bench import age, importing, long_work, pages, pictures, readers, servers

SITE = "http://127.0.0.1"  # for links in mail, none of which is sent


def queries(run):
    servers.script(run.demo("queries"), "queries", EMAIL_URL="dummymail://", PBP_URL=SITE)


GROUPS = {
    "pages": pages.on_sqlite,
    "age": age.measure,
    "queries": queries,
    "pictures": pictures.measure,
    "long": long_work.measure,
    "importing": importing.measure,
    "readers": readers.measure,
    "postgres": pages.on_postgres,
}


@dataclass
class Run:
    """What the groups share. Each folder is made when it is first wanted."""

    folder: Path
    scratch: Path
    posts: int
    rounds: int
    peer: dict | None
    postgres: str | None

    @cached_property
    def long(self):
        with servers.demo(self.folder, "--posts", str(self.posts)):
            servers.script(self.folder, "long_log", self.posts)
        return self.folder

    @cached_property
    def _seeded(self):
        with servers.demo(self.scratch / "seeded"):
            return self.scratch / "seeded"

    def demo(self, name):
        """A copy of its own. All the copies have the same dice."""
        return shutil.copytree(self._seeded, self.scratch / name)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("groups", nargs="*", help=f"of {', '.join(GROUPS)}; all if none is named")
    parser.add_argument("--posts", type=int, default=100_000, help="and as many log entries")
    parser.add_argument("--rounds", type=int, default=100)
    parser.add_argument("--pages-only", action="store_true", help="the same as the group `pages`")
    parser.add_argument("--postgres", metavar="URL", help="of a user who may create databases")
    parser.add_argument(
        "--peer",
        type=json.loads,
        help="JSON: another forum's loopback `first_page`, `last_page` and `floor`, and `cookie`",
    )
    args = parser.parse_intermixed_args()
    everything = [name for name in GROUPS if args.postgres or name != "postgres"]
    groups = dict.fromkeys(["pages"] if args.pages_only else args.groups or everything)
    if unknown := groups.keys() - GROUPS.keys():
        parser.error(f"no such group: {', '.join(sorted(unknown))}")
    if "postgres" in groups and not args.postgres:
        parser.error("the group postgres needs --postgres URL")
    with tempfile.TemporaryDirectory() as scratch:
        folders = args.folder.resolve(), Path(scratch)
        run = Run(*folders, args.posts, args.rounds, args.peer, args.postgres)
        for name in groups:
            print(f"\n== {name}", flush=True)
            GROUPS[name](run)


main()
