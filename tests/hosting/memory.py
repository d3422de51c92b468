"""Capping a process's memory, and reading the most that it has held. Linux only; in MB."""

import re
import resource
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress
from pathlib import Path
from types import SimpleNamespace

# A new process starts with its parent's peak, so a command is measured from a small parent.
_MEASURER = """
import resource, subprocess, sys
code = subprocess.call(sys.argv[1:])
print(f"\\n{resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss}", end="", file=sys.stderr)
sys.exit(code)
"""


def cap(process, megabytes):
    """Past this, an allocation fails. It limits what the process may write to: a limit on its
    address space would count the 64 MB that glibc reserves for each thread and never uses. Each
    thread's stack does count, as 8 MB, so an idle server needs about 100 MB more than it holds."""
    resource.prlimit(process.pid, resource.RLIMIT_DATA, (megabytes * 2**20,) * 2)


def peak(process):
    """The most that a running process has had resident."""
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) * 1024 / 1e6


def forget_peak(process):
    Path(f"/proc/{process.pid}/clear_refs").write_text("5")


def measured(command, *, memory=None, **options):
    """Runs a command to its end. Returns what `subprocess.run` does, and the command's peak."""
    limit = f"import resource as r; r.setrlimit(r.RLIMIT_DATA, ({memory} * 2**20,) * 2)"
    measurer = [sys.executable, "-S", "-c", (limit if memory else "") + _MEASURER]
    done = subprocess.run([*measurer, *command], capture_output=True, text=True, **options)
    done.stderr, _, kilobytes = done.stderr.rpartition("\n")
    return done, int(kilobytes) * 1024 / 1e6


def _resident_below(pid):
    """A child that has not yet started its own program shares its parent's memory."""
    total, own = 0, Path(f"/proc/{pid}/cmdline").read_bytes()
    for listing in Path(f"/proc/{pid}/task").glob("*/children"):
        with suppress(OSError, TypeError):  # it has just ended
            for child in listing.read_text().split():
                if Path(f"/proc/{child}/cmdline").read_bytes() != own:
                    status = Path(f"/proc/{child}/status").read_text()
                    total += int(re.search(r"VmHWM:\s*(\d+)", status)[1]) * 1024 / 1e6
    return total


@contextmanager
def watching(process):
    """Afterwards, `.peak` is the process's own peak plus the most that its children held."""
    seen, ended = SimpleNamespace(children=0), threading.Event()

    def watch():
        while not ended.wait(0.01):
            with suppress(OSError):
                seen.children = max(seen.children, _resident_below(process.pid))

    forget_peak(process)
    (watcher := threading.Thread(target=watch)).start()
    try:
        yield seen
    finally:
        ended.set()
        watcher.join()
    seen.peak = peak(process) + seen.children
