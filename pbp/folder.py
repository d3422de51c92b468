"""The data folder: the database, uploads and keys, readable by their owner only."""

import os
import secrets
import tempfile
from pathlib import Path

from platformdirs import user_data_path


def path(default_name: str = "pbp") -> Path:
    chosen = os.environ.get("PBP_DATA_DIR", "").strip()
    return Path(chosen).expanduser().resolve() if chosen else user_data_path(default_name, False)


def secret_key(folder: Path) -> str:
    """The site's key, made on first use."""
    file = folder / "secret_key"
    if not file.exists():
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        handle, draft = tempfile.mkstemp(dir=folder)
        try:
            with os.fdopen(handle, "w") as out:
                out.write(secrets.token_urlsafe(48))
                out.flush()
                os.fsync(handle)
            if not file.exists():
                Path(draft).replace(file)
        finally:
            Path(draft).unlink(missing_ok=True)
    return file.read_text().strip()
