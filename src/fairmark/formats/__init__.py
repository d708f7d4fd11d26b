"""Loaders that turn an instructor's files into an `Assignment`."""

from pathlib import Path
from typing import Protocol

from fairmark.errors import InputError
from fairmark.formats.native.course import find_course
from fairmark.formats.native.loader import NativeFormat
from fairmark.formats.otter.loader import OtterFormat
from fairmark.model.assignment import Assignment


class AssignmentFormat(Protocol):
    def matches_path(self, path: Path) -> bool:
        """Return whether `path` is an assignment in this format, without loading it."""

    def load_assignment(self, path: Path, time_limit: float | None = None) -> Assignment:
        """Load `path`. `time_limit` is the command line's, for a format that has none."""


FORMATS: tuple[AssignmentFormat, ...] = (NativeFormat(), OtterFormat())


def load_assignment(path: Path, time_limit: float | None = None) -> Assignment:
    """Load `path` with the first format that matches it."""
    for assignment_format in FORMATS:
        if assignment_format.matches_path(path):
            return assignment_format.load_assignment(path, time_limit)
    raise InputError(f"{path} is not an assignment in any format that fairmark reads.")


def resolve_assignment(
    name: str, course_directory: Path | None = None, time_limit: float | None = None
) -> Assignment:
    """Load `name`, which is a path in a known format or else a slug in `course_directory`."""
    path = Path(name)
    if not any(assignment_format.matches_path(path) for assignment_format in FORMATS):
        path = find_course(course_directory).get_assignment(name).graders_directory
    return load_assignment(path, time_limit)
