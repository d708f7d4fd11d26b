"""Collects a submission from a student's own directory, for `check` and `submit`."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from fairmark.errors import InputError
from fairmark.model.notebook import read_notebook
from fairmark.model.submission import Submission

_IMPORT = re.compile(rb"(?:from +[\w.]+ +)?import +[\w., ]+|%run +\S+")


def read_local_submission(path: Path) -> Submission:
    """Read the file at `path`, with the modules that it imports and the files that it names."""
    try:
        files = {path.name: path.read_bytes()}
        while found := dict(_find_mentioned_files(path.parent, "", files)):
            files |= found
    except OSError as error:
        raise InputError(f"Cannot read {error.filename}: {error.strerror}.") from None
    return Submission(path.name, files)


def _find_mentioned_files(
    directory: Path, prefix: str, files: dict[str, bytes]
) -> Iterator[tuple[str, bytes]]:
    """Yield the other files in `directory` that `files` mention, named with `prefix`."""
    code = b"\n".join(_extract_code(name, content) for name, content in files.items())
    imported_names = set(re.findall(rb"\w+", b" ".join(_IMPORT.findall(code))))
    for path in directory.iterdir():
        name = prefix + path.name
        if name in files or path.name.startswith("."):
            continue
        is_imported = os.fsencode(path.stem) in imported_names and path.suffix in (".py", "")
        is_quoted = re.search(rb"""["'/]%b["'/\\]""" % re.escape(os.fsencode(path.name)), code)
        if path.is_dir() and not path.is_symlink():
            if is_imported or is_quoted:
                yield from _find_mentioned_files(path, f"{name}/", files)
        elif path.is_file() and (is_imported or is_quoted or name.endswith("/__init__.py")):
            yield name, path.read_bytes()


def _extract_code(name: str, content: bytes) -> bytes:
    """Return only the code in `content`: a notebook's prose names files that it never opens."""
    if name.endswith(".ipynb"):
        with suppress(InputError):
            return read_notebook(name, content).code.encode(errors="replace")
    return content if name.endswith(".py") else b""
