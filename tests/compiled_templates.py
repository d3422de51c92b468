"""Lets the processes of one run compile each template once between them.

Run as a module, it is the `pbp` command with a share in them.
"""

import os
import sys
from functools import partialmethod

import jinja2

FOLDER = "COMPILED_TEMPLATES_IN"  # the variable that names it


class _Shared(jinja2.FileSystemBytecodeCache):
    def get_bucket(self, environment, name, filename, source):
        """Escaping is compiled in, and a test turns it off."""
        return super().get_bucket(environment, f"{environment.autoescape}:{name}", filename, source)


def share():
    if folder := os.environ.get(FOLDER):
        start = partialmethod(jinja2.Environment.__init__, bytecode_cache=_Shared(folder))
        jinja2.Environment.__init__ = start


if __name__ == "__main__":
    from pbp import cli

    share()
    sys.exit(cli.main())
