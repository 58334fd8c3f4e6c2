"""A folder of question and quiz files."""

import hashlib
from pathlib import Path

SUFFIXES = (".yaml", ".yml", ".json")


class UnreadableFile(ValueError):
    pass


def read_folder(folder: Path) -> dict[str, str]:
    """Each file's text by its path, which starts with the folder's name. Hidden ones are left."""
    folder = folder.resolve()
    files = {}
    for path in sorted(folder.rglob("*")):
        relative = path.relative_to(folder)
        hidden = any(part.startswith(".") for part in relative.parts)
        if path.suffix.lower() in SUFFIXES and not hidden and path.is_file():
            name = (folder.name / relative).as_posix()
            files[name] = text_of(name, path.read_bytes())
    return files


def text_of(name: str, data: bytes) -> str:
    try:
        return data.decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise UnreadableFile(f"{name}: line {line}: Save this file as UTF-8.") from None


def digest_of(source: str) -> str:
    """The same for a file checked out on any system."""
    return hashlib.sha256(source.replace("\r\n", "\n").encode()).hexdigest()
