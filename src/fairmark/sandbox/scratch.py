"""Removes a working directory, whatever state a submission has left it in."""

import os
import shutil
import subprocess
import sys


def remove_directory(directory: str | os.PathLike[str]) -> None:
    """Remove `directory`. Call this only after every process that could write there has exited."""
    try:
        shutil.rmtree(directory, ignore_errors=sys.platform != "linux")
    except (OSError, RecursionError):
        # It is unreadable to its owner, or too deep for Python. Neither program follows a link.
        if sys.platform == "linux" and os.path.lexists(directory):
            for command in (["chmod", "-R", "u+rwx"], ["rm", "-rf"]):
                subprocess.run([*command, "--", directory], capture_output=True, check=False)
