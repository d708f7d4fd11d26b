"""A student's attempts in a download, before the content of any file is read."""

from collections.abc import Iterator
from datetime import datetime
from pathlib import PurePosixPath

from msgspec import Struct
from msgspec.structs import replace

from fairmark.intake.nodes import Node

CODE_EXTENSIONS = (".py", ".ipynb")  # the extensions of the files that can be graded


class FileDisposition(Struct, frozen=True):
    """What intake did with one file: a row of files.csv."""

    path: str
    outcome: str


class Person(Struct, frozen=True):
    """A student, as the download identifies them."""

    id: str
    name: str = ""
    email: str = ""


class SubmissionAttempt(Struct):
    """One attempt by one student."""

    person: Person
    parts: list[tuple[str, Node]]  # (path in the submission, node); the path "" is its root
    time: datetime | None = None
    late: bool = False  # Canvas gives this flag and no time
    partners: tuple[Person, ...] = ()  # as the platform recorded them
    excluded_files: tuple[FileDisposition, ...] = ()  # the student's files that are not in `parts`
    flags: tuple[str, ...] = ()  # messages for the instructor to review


def normalize_extension(name: str) -> str:
    """Undo what browsers and Windows do to the extension of `name`.

    `a.PY` and `a.py.txt` become `a.py`, and `a.ipynb.json` becomes `a.ipynb`.
    """
    path = PurePosixPath(name)
    if path.suffix.lower() in (".txt", ".json") and path.stem.lower().endswith(CODE_EXTENSIONS):
        path = path.with_suffix("")
    if path.suffix.lower() in (*CODE_EXTENSIONS, ".zip"):
        return str(path.with_suffix(path.suffix.lower()))
    return name


def can_contain_code(name: str, node: Node) -> bool:
    """Return whether `node` is a directory, or `name` is that of a script, notebook or zip."""
    return node.is_directory or normalize_extension(name).endswith((*CODE_EXTENSIONS, ".zip"))


def select_latest_attempt(attempts: list[SubmissionAttempt]) -> SubmissionAttempt:
    """Return the last of one student's `attempts` that can contain code, or else the last.

    A PDF that is uploaded afterwards therefore does not replace the code. The files of the other
    attempts are added to `left_out`.
    """
    # An attempt without a time was added to the download manually, so it sorts last.
    attempts = sorted(
        attempts, key=lambda attempt: attempt.time.timestamp() if attempt.time else float("inf")
    )
    attempts_with_code = [
        attempt
        for attempt in attempts
        if any(can_contain_code(name, node) for name, node in _iterate_uploads(attempt))
    ]
    selected = (attempts_with_code or attempts)[-1]
    flags, dispositions = list(selected.flags), list(selected.excluded_files)
    if selected is not attempts[-1]:
        flags.append("The last attempt holds no code, so the one before it was graded.")
    for attempt in attempts:
        if attempt is not selected:
            for _, node in _iterate_uploads(attempt):
                dispositions.append(FileDisposition(node.path, "not graded: another attempt was"))
            dispositions += attempt.excluded_files
    return replace(selected, flags=tuple(flags), excluded_files=tuple(dispositions))


def _iterate_uploads(attempt: SubmissionAttempt) -> Iterator[tuple[str, Node]]:
    """Yield the name and node of each upload of `attempt`.

    A directory in an attempt with a time was created by the platform: its children are the uploads.
    """
    for name, node in attempt.parts:
        if attempt.time and node.is_directory and not node.rejection_reason:
            yield from ((child.name, child) for child in node.list_children())
        else:
            yield name, node
