"""Reading and writing files, for every package."""

import hashlib
import io
import os
import re
import zipfile
from collections.abc import Collection, Mapping
from pathlib import Path

from fairmark.errors import InputError

_UNSAFE_CHARACTERS = re.compile(r'^\.|[\x00-\x1f/\\:*?"<>|%]')
_MAX_STEM_BYTES = 200  # file systems allow 255 for the whole name


def read_text(path: Path) -> str:
    """Read the UTF-8 file at `path`, or raise InputError with the cause."""
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None


def write_atomically(path: Path, content: bytes) -> None:
    """Replace the file at `path` by `content`, so that no reader sees a partial file.

    An existing file keeps its mode, and a symbolic link is followed. Raises OSError.
    """
    import safer

    target = path.resolve() if path.is_symlink() else path
    temporary_path = target.with_name(f".{os.urandom(6).hex()}.partial")
    with safer.open(path, "wb", temp_file=temporary_path) as file:
        file.write(content)


def write_files(directory: Path, files: Mapping[str, bytes]) -> None:
    """Write `files`, keyed by relative POSIX path, under `directory`."""
    for name, content in files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_bytes(content)


def create_zip(files: Mapping[str, bytes], executable_names: Collection[str] = ()) -> bytes:
    """Return a zip of `files` whose bytes depend on the arguments alone."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix; any other value makes unzip ignore the mode
            entry.external_attr = (0o100755 if name in executable_names else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def make_file_stem(identifier: str) -> str:
    """Escape a student's or a question's `identifier` for use as a file name."""
    stem = _UNSAFE_CHARACTERS.sub(lambda match: f"%{ord(match[0]):02X}", identifier)
    if len(stem.encode()) > _MAX_STEM_BYTES:
        stem = f"{stem[:40]}-{hashlib.sha256(identifier.encode()).hexdigest()[:16]}"
    return os.fsdecode(stem.encode())  # UTF-8 on disk, whatever the locale
