"""One POST to another machine, within a time limit."""

from collections.abc import Mapping
from email.message import Message
from http import HTTPStatus
from http.client import HTTPConnection, HTTPSConnection
from typing import NamedTuple
from urllib.parse import SplitResult

from django.views.decorators.debug import sensitive_variables

from pbp.channels.time_limit import time_limit

LONGEST_ANSWER = 20_000  # bytes


class Response(NamedTuple):
    status: int
    headers: Message
    body: bytes  # of an error alone


@sensitive_variables()
def post(url: SplitResult, body: bytes, headers: Mapping[str, str], seconds: float) -> Response:
    """Raises OSError or HTTPException. It follows no redirect, and its errors name no address."""
    connect = HTTPSConnection if url.scheme == "https" else HTTPConnection
    connection = connect(url.netloc, timeout=seconds)
    try:
        connection.connect()
        with time_limit(connection.sock, seconds):
            path = f"{url.path}?{url.query}" if url.query else url.path
            connection.request("POST", path, body, headers)
            with connection.getresponse() as response:
                failed = response.status >= HTTPStatus.BAD_REQUEST
                said = response.read(LONGEST_ANSWER) if failed else b""
        return Response(response.status, response.headers, said)
    finally:
        connection.close()
