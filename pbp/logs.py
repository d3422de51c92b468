"""A log formatter that hides tokens, keys and passwords."""

import logging
import re

_HIDDEN = "[hidden]"
_SECRETS = [
    # Invitation, reset, unsubscribe and webhook tokens are all long pieces of a path.
    re.compile(r"(?:(?<=/)|(?<=%2F))[\w.:~=-]{20,}"),
    re.compile(r"[0-9a-f]{32,}"),  # seeds and keys
    re.compile(r"(?<=://)[^/\s@]+(?=@)"),  # a password in an address
]
# PostgreSQL quotes the row that it would not store.
_ROW = re.compile(
    r"^(DETAIL|CONTEXT):.*?(?=\n\n(?:The above|During handling)|\Z)", re.MULTILINE | re.DOTALL
)
_FRAME = '  File "'


def _redacted(line: str) -> str:
    for secret in () if line.startswith(_FRAME) else _SECRETS:
        line = secret.sub(_HIDDEN, line)
    return line


class WithoutSecrets(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        text = _ROW.sub(rf"\1: {_HIDDEN}", super().format(record))
        return "\n".join(map(_redacted, text.split("\n")))
