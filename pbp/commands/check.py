"""`pbp check`: try each setting, and say what is wrong. It changes nothing."""

from __future__ import annotations

import argparse
import difflib
import logging
import os
import re
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from importlib import import_module

from games.refusal import Refusal
from pbp.commands.site import missing_extras

SECONDS = 8  # for all the trials, which run side by side
_SUBJECTS = {
    "PBP_DATA_DIR": "data folder",
    "DATABASE_URL": "database",
    "PBP_S3_BUCKET": "bucket",
    "PBP_S3_URL": "bucket",
    "EMAIL_URL": "mail server",
    "PBP_MAIL_FROM": "mail server",
    "PBP_URL": "address",
    "PBP_PROXY": "proxy",
    "PBP_CLIENT_IP_HEADER": "proxy",
    "PBP_DISCORD_CLIENT_ID": "Discord sign-in",
    "PBP_DISCORD_CLIENT_SECRET": "Discord sign-in",
}
_USER_AND_PASSWORD = re.compile(r"(?<=://)\S+@")


def register(commands: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    command = commands.add_parser("check", help="try each setting, and name what is wrong")
    command.set_defaults(run=check)


def check(args: argparse.Namespace) -> int:
    own_key = bool(os.environ.get("PBP_SECRET_KEY", "").strip())
    wrong = _load_settings()
    from pbp.commands import discord_sign_in, game_packages, trials

    tried: dict[str, Callable[[], str]] = {
        "data folder": lambda: trials.data_folder(own_key=own_key),
        "database": trials.database,
        "bucket": trials.bucket,
        "mail server": trials.mail_server,
        "address": trials.address,
        "proxy": trials.proxy,
        "Discord sign-in": discord_sign_in.trial,
    }
    running = {name: _start(trial) for name, trial in tried.items() if name not in wrong}
    database = running.get("database")
    running["games"] = _start(lambda: game_packages.trial(database_works=_passes(database)))
    ends, failed = time.monotonic() + SECONDS, []
    for name in {**tried, **running, **wrong}:
        if name in wrong:
            mark, said = "FAILED", wrong[name]
        elif not wait([running[name]], ends - time.monotonic()).done:
            mark, said = "FAILED", f"It did not answer within {SECONDS} seconds."
        elif error := running[name].exception():
            mark, said = "note" if isinstance(error, trials.Doubt) else "FAILED", str(error)
        else:
            mark, said = "ok", running[name].result()
        if said or mark != "ok":
            _print(mark, name, said)
        if mark == "FAILED":
            failed.append(name)
    _note_unread()
    if failed:
        raise Refusal(f"The check failed at: {', '.join(failed)}.")
    return 0


def _load_settings() -> dict[str, str]:
    """Sets Django up. Each wrong setting is noted by its subject, and set aside."""
    import django
    from django.core.exceptions import ImproperlyConfigured

    wrong: dict[str, str] = {}

    def set_aside(name: str, sentence: str) -> None:
        subject = _SUBJECTS.get(name, name)
        wrong[subject] = f"{wrong.get(subject, '')} {sentence}"
        del os.environ[name]
        if name.startswith("PBP_DISCORD_"):  # or the other would be faulted for being alone
            os.environ.pop("PBP_DISCORD_CLIENT_ID", None)
            os.environ.pop("PBP_DISCORD_CLIENT_SECRET", None)

    for name, sentence in missing_extras().items():
        set_aside(name, sentence)
    os.environ["DJANGO_SETTINGS_MODULE"] = "pbp.settings"
    os.environ["PBP_SECRET_KEY"] = "unused"  # or one would be made in the data folder
    while True:
        try:
            import_module("pbp.settings")
            break
        except (ImproperlyConfigured, Refusal) as error:
            name = str(error).partition(" ")[0]
            if name not in os.environ:
                raise Refusal(f"A setting is wrong. {error}") from error
            set_aside(name, str(error))
    logging.disable()  # the lines say it all
    django.setup()
    return wrong


def _start(trial: Callable[[], str]) -> Future[str]:
    """In a thread that can be left behind: not even looking up a name has a time limit."""
    answer: Future[str] = Future()

    def run() -> None:
        try:
            answer.set_result(trial())
        except Exception as error:
            answer.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return answer


def _passes(trial: Future[str] | None) -> bool:
    """It leaves a second for the trial that waits on this one."""
    return bool(trial and wait([trial], SECONDS - 1).done and not trial.exception())


def _note_unread() -> None:
    from pbp import environment

    known = sorted({*environment.asked_for, *_SUBJECTS, "PBP_SECRET_KEY"})
    unset = [name for name in known if name not in os.environ]
    for name in sorted(os.environ.keys() - known):
        ours = name.upper().startswith("PBP_")
        # Any other name may be another program's, so it must be very like one that is not set.
        among, likeness = (known, 0.7) if ours else (unset, 0.85)
        near = difflib.get_close_matches(name.upper(), among, 1, likeness)
        if ours or near:
            _print(
                "note", name, "There is no such setting." + (f" Is it {near[0]}?" if near else "")
            )


def _print(mark: str, name: str, said: str) -> None:
    print(f"{mark:6}  {name}: {_USER_AND_PASSWORD.sub('', ' '.join(said.split()))}", flush=True)
