"""Directories that fairmark 0.1.0 (commit 69d39dd) wrote. Never regenerate or edit them.

    output_directory = copy_format_1_directory("native", tmp_path / "graded")  # or "otter"
    commands.write_workspace("native", tmp_path)  # the course and download that it was graded from
    commands.grade_download("native", tmp_path)  # grades into tmp_path / "graded"
    outputs.read_output_directory(output_directory)  # a subset of outputs.read_expected("native")
    commands.export_gradebooks("native", output_directory)  # another subset

Both have marks, comments and overrides (`inputs.NATIVE_MARKS`, `inputs.OTTER_MARKS`). In `native`,
112 is kept from an earlier download, 105, 114 and 116 share a partner's submission, 113 is missing,
110 is unreadable, and q6 counts only on the track `graduate` (for 105, not for the partner 104).

`copy_format_1_directory("released", ...)` copies the output of `fairmark release`, less install/.
"""

import json
import shutil
from pathlib import Path

from golden.commands import ROSTERS, write_roster

FORMAT_1_DIRECTORY = Path(__file__).parent / "format_1"


def copy_format_1_directory(name, destination):
    """Copy format_1/`name` to `destination`, which must not exist, and return `destination`.

    For an output directory, write its roster beside `destination` and point run.json to it.
    """
    shutil.copytree(FORMAT_1_DIRECTORY / name, destination)
    if name in ROSTERS:
        roster = write_roster(name, destination.parent).resolve()
        run_file = destination / "run.json"
        relative, absolute = (json.dumps(str(path)).encode() for path in (roster.name, roster))
        run_file.write_bytes(run_file.read_bytes().replace(relative, absolute))
    return destination
