"""The `pbp` console script."""

import argparse
import io
import sys
from collections.abc import Sequence

from games.refusal import Refusal
from pbp.commands import accounts, check, data, dice, old_games, serve


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="pbp", description="Tabletop games, played by post.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for module in (serve, check, accounts, data, old_games, dice):
        module.register(commands)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a console may lack curly quotes
    args = parser.parse_args(argv)
    try:
        return int(args.run(args))
    except (Refusal, OSError) as error:
        print(f"pbp: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
