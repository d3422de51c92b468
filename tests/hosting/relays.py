"""What can stand between a site and PostgreSQL: a real PgBouncer, and a wire that can go dead."""

import os
import shutil
import socket
import subprocess
import tempfile
import threading
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from tests.hosting.sites import PATIENCE, until


def via(url, port):
    parts = urlsplit(url)
    user = "".join(parts.netloc.rpartition("@")[:2])
    return parts._replace(netloc=f"{user}127.0.0.1:{port}").geturl()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def pgbouncer(url, pool):
    """Gives its port. It wipes a session after every transaction, so nothing works by luck."""
    program = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")
    if not program:
        (pytest.fail if os.environ.get("REQUIRE_PGBOUNCER") else pytest.skip)("needs pgbouncer")
    real, port = urlsplit(url), free_port()
    password = f"password={real.password}" if real.password else ""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        (config := Path(folder, "pgbouncer.ini")).write_text(
            "[databases]\n"
            f"* = host={real.hostname} port={real.port or 5432} user={real.username} {password}\n"
            "[pgbouncer]\n"
            f"listen_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\nauth_type = any\n"
            f"pool_mode = transaction\ndefault_pool_size = {pool}\nserver_reset_query_always = 1\n"
        )
        config.chmod(0o644)
        user = ["-u", "postgres"] if os.getuid() == 0 else []  # it refuses root
        process = subprocess.Popen([program, "-q", *user, config])

        def listening():
            assert process.poll() is None, "pgbouncer did not start"
            with socket.socket() as probe:
                return not probe.connect_ex(("127.0.0.1", port))

        try:
            until(listening)
            yield port
        finally:
            process.kill()
            process.wait(PATIENCE)


class Wire:
    """Relays to a server, unless `state` is "silent" or "down". It falls silent at `dies_at`."""

    def __init__(self, url):
        real = urlsplit(url)
        self.state, self.dies_at, self.connections = "up", None, 0
        self._far = real.hostname, real.port or 5432
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.url = via(url, self._listener.getsockname()[1])
        threading.Thread(target=self._accept, daemon=True).start()

    def close(self):
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                near, far = self._listener.accept()[0], socket.create_connection(self._far)
                self.connections += 1
                for end in (near, far):
                    end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                for ends in ((near, far), (far, near)):
                    threading.Thread(target=self._pump, args=ends, daemon=True).start()

    def _pump(self, source, sink):
        with suppress(OSError):
            while (data := source.recv(65536)) and self.state != "down":
                if self.dies_at and self.dies_at in data:
                    self.state, self.dies_at = "silent", None
                if self.state == "up":
                    sink.sendall(data)
        with suppress(OSError):
            sink.shutdown(socket.SHUT_RDWR)
        source.close()
