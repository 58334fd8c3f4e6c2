"""The private folder that holds the embedded database and the generated secret."""

import contextlib
import os
import secrets
import tempfile
from pathlib import Path


def prepare(home: Path) -> Path:
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    return home


def secret_key(home: Path) -> str:
    path = prepare(home) / "secret-key"
    if not path.exists():
        # Linking a finished file lets processes that start together agree on one key.
        with tempfile.NamedTemporaryFile("w", dir=home) as draft:
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            with contextlib.suppress(FileExistsError):
                os.link(draft.name, path)
    return path.read_text()


def database_file(home: Path) -> Path:
    path = prepare(home) / "simgrade.sqlite3"
    path.touch(mode=0o600)
    return path
