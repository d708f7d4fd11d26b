"""Describes an error in a grader file for its author."""

import traceback
from pathlib import Path

from fairmark.model.execution_error import ExecutionError


def describe_crash(error: BaseException, path: Path) -> str:
    """Describe `error` at its last frame in the grader file `path` or in one of its helpers."""
    if isinstance(error, SyntaxError):
        return f"{error.filename}, line {error.lineno}: {error.msg}"
    frames = traceback.extract_tb(error.__traceback__)
    own_frames = [f for f in frames if Path(f.filename).parent in (path.parent, path.parent.parent)]
    location = f"{own_frames[-1].filename}, line {own_frames[-1].lineno}" if own_frames else path
    if isinstance(error, ExecutionError):
        # Only the line's number, because its text is part of a solution and students may see this.
        line = f" at {error.traceback[-1].partition(': ')[0]}" if error.traceback else ""
        return f"{location}: the reference{line} {error}"
    return f"{location}: {type(error).__name__}: {error}"
