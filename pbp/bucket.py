"""The storage of uploads in an S3 bucket, which may be slow, silent or wrongly set up.

A socket's timeout starts again with each byte, and does not cover looking up a name. So each call
runs in a thread of its own, which its caller leaves behind when the time is up.
"""

import logging
import shutil
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from functools import partial
from io import BytesIO
from tempfile import TemporaryFile
from time import monotonic
from typing import IO, Any, TypeVar

from botocore.config import Config
from botocore.exceptions import ClientError
from django.core.files.base import File
from storages.backends.s3 import S3Storage

from pbp import files

T = TypeVar("T")

SECONDS = 4  # for one call, in a request
PDF_SECONDS = 20  # for one that moves a PDF, which may be 25 MB
PATIENT_SECONDS = 60
_SLOW_SECONDS = 0.5
_MOST_CALLS = 30  # those left behind included
_DENIED = {"AccessDenied", "Forbidden", "403"}  # a wrong key or signature has another code
_PERMISSIONS = "Its key needs s3:GetObject, s3:PutObject, s3:DeleteObject and s3:ListBucket"
_log = logging.getLogger(__name__)


class _Places:
    """Bounds the requests that wait on the bucket. While it is not answering, one does."""

    def __init__(self) -> None:
        self.answering = True
        self._taken: list[float] = []  # when, oldest first
        self._freed = threading.Condition()

    @contextmanager
    def one(self) -> Iterator[None]:
        with self._freed:
            while len(self._taken) >= (files.MOST_WAITING if self.answering else 1):
                # A page's pictures come all at once, and queue only behind a bucket that is quick.
                left = self._taken[0] + _SLOW_SECONDS - monotonic()
                if left <= 0:
                    raise files.Unavailable("too many requests are waiting for it")
                self._freed.wait(left)
            self._taken.append(since := monotonic())
        try:
            yield
        finally:
            with self._freed:
                self._taken.remove(since)
                self._freed.notify_all()


def _explained(error: Exception) -> Exception:
    code = error.response.get("Error", {}).get("Code") if isinstance(error, ClientError) else ""
    if code in ("NoSuchKey", "NotFound", "404"):
        return FileNotFoundError(str(error))
    if code in _DENIED:
        return files.Forbidden(f"{str(error).rstrip('.')}. {_PERMISSIONS}")
    return files.Unavailable(" ".join(str(error).split()) or type(error).__name__)


def _is_pdf(name: str) -> bool:
    return name.endswith(".pdf")


def _on_disk(answer: dict[str, Any]) -> IO[bytes]:
    """A slow reader would otherwise hold all of a large file in memory."""
    file = TemporaryFile()  # noqa: SIM115 (its reader closes it)
    try:
        shutil.copyfileobj(answer["Body"], file)
    except BaseException:
        file.close()
        raise
    file.seek(0)
    return file


class Bucket(S3Storage):  # type: ignore[misc]
    """Every fault is `files.Unavailable`, and a missing file is `FileNotFoundError`."""

    def __init__(self, **options: Any) -> None:
        config = Config(
            connect_timeout=5,
            read_timeout=10,
            retries={"mode": "standard", "total_max_attempts": 2},
            max_pool_connections=_MOST_CALLS,
            # Many S3-compatible services refuse the checksums that boto3 adds by default.
            request_checksum_calculation="when_required",
            response_checksum_validation="when_required",
        )
        super().__init__(client_config=config, **options)
        self._places, self._calls = _Places(), threading.Semaphore(_MOST_CALLS)
        self._connecting = threading.Lock()
        self._shared: Any = None

    @property
    def connection(self) -> Any:
        """One for all threads, which use only its client. S3Storage would make one for each."""
        with self._connecting:
            self._shared = self._shared or super().connection
        return self._shared

    def _call(self, work: Callable[[Any], T], *, pdf: bool = False) -> T:
        try:
            client = self.connection.meta.client
        except Exception as error:  # such as a malformed address or region
            raise _explained(error) from error
        if files.patient.get():
            return self._within(PATIENT_SECONDS, partial(work, client))
        with self._places.one():
            try:
                return self._within(PDF_SECONDS if pdf else SECONDS, partial(work, client))
            except files.Unavailable as fault:
                _log.warning("%s", fault.cause)
                raise

    def _within(self, seconds: float, work: Callable[[], T]) -> T:
        answer: Future[T] = Future()

        def run() -> None:
            try:
                answer.set_result(work())
            except Exception as error:
                answer.set_exception(error)
            finally:
                self._calls.release()

        if not self._calls.acquire(blocking=False):
            raise files.Unavailable("it has not finished answering earlier requests")
        threading.Thread(target=run, name="bucket", daemon=True).start()
        self._places.answering = answered = bool(wait([answer], seconds).done)
        if not answered:
            raise files.Unavailable(f"it did not answer within {seconds} seconds")
        try:
            return answer.result()
        except Exception as error:  # boto3, urllib3 and the XML parser each have their own
            raise _explained(error) from error

    def _object(self, name: str) -> dict[str, str]:
        return {"Bucket": self.bucket_name, "Key": self._normalize_name(name)}

    def _open(self, name: str, mode: str = "rb") -> "File[bytes]":
        """Read whole, so that nothing is left to fail while it is being sent."""
        place = self._object(name)
        if _is_pdf(name):
            return File(self._call(lambda s3: _on_disk(s3.get_object(**place)), pdf=True), name)
        return File(BytesIO(self._call(lambda s3: s3.get_object(**place)["Body"].read())), name)

    def _save(self, name: str, content: "File[bytes]") -> str:
        """In one piece: boto3's uploader sends a large file in parts, with checksums."""
        sent = self._object(name) | self._get_write_parameters(name, content)
        body = b"".join(content.chunks())
        try:
            self._call(lambda s3: s3.put_object(Body=body, **sent), pdf=_is_pdf(name))
        except FileNotFoundError as error:
            raise files.Unavailable(str(error)) from error
        return name

    def delete(self, name: str) -> None:
        place = self._object(name)
        with suppress(FileNotFoundError):
            self._call(lambda s3: s3.delete_object(**place))

    def size(self, name: str) -> int:
        place = self._object(name)
        return int(self._call(lambda s3: s3.head_object(**place))["ContentLength"])

    def exists(self, name: str) -> bool:
        try:
            self.size(name)
        except (FileNotFoundError, files.Forbidden):
            return False
        return True

    def listdir(self, name: str) -> tuple[list[str], list[str]]:
        listing: Callable[[str], tuple[list[str], list[str]]] = super().listdir
        try:
            return self._call(lambda _: listing(name))
        except FileNotFoundError as error:  # an empty folder is no error, so the address is wrong
            raise files.Unavailable(str(error)) from error
