"""What a call prints and raises, in a form that fits a reply."""

import builtins
import io
import os
import sys
import traceback
from collections import deque
from collections.abc import Container
from contextlib import suppress
from typing import Any

from fairmark.runtimes.replies import MAX_FRAMES, MAX_TEXT_LENGTH, Raised, clip_text


class OutputCapture(io.FileIO):
    """Replaces `sys.stdout`. The start of the output is kept for feedback, and the rest dropped."""

    def __init__(self) -> None:
        super().__init__(1, "w", closefd=False)
        self._head = b""
        self._stream = io.TextIOWrapper(io.BufferedWriter(self), "utf-8", "replace")
        sys.stdout = self._stream

    def write(self, data: Any) -> int:
        self._head += bytes(data[: MAX_TEXT_LENGTH - len(self._head)])
        return super().write(data)

    def take_text(self) -> str:
        """Return what has been kept, and start again."""
        with suppress(ValueError, OSError):  # the program has closed the stream
            self._stream.flush()
        head, self._head = self._head, b""
        return head.decode(errors="replace")


def describe_exception(error: BaseException, cell_labels: Container[str], directory: str) -> Raised:
    """Describe `error`, keeping only its frames in `cell_labels` and in files under `directory`."""
    prefix = directory + os.sep
    frames: deque[tuple[str, int]] = deque(maxlen=MAX_FRAMES)
    for frame, line in traceback.walk_tb(error.__traceback__):
        file = frame.f_code.co_filename
        location = (clip_text(file.removeprefix(prefix).replace(os.sep, "/")), line or 0)
        if (file in cell_labels or file.startswith(prefix)) and location not in frames:
            frames.append(location)
    error.__traceback__ = None  # frees whatever filled the memory

    kind = next(c for c in type(error).__mro__ if getattr(builtins, c.__name__, None) is c)
    try:
        detail = error.msg if isinstance(error, SyntaxError) else str(error)
    except BaseException:
        detail = ""
    text = f"{type(error).__name__}: {detail}" if detail else type(error).__name__
    missing = getattr(error, "filename" if isinstance(error, OSError) else "name", None)
    if kind is FileNotFoundError and not missing:
        missing = detail.removesuffix(" not found.")  # NumPy's readers name the file only here
    missing = clip_text(str(missing or "").removeprefix(prefix))
    return Raised(
        kind.__name__,
        clip_text(text.replace(prefix, "")),
        list(frames),
        undefined_name=missing if kind is NameError else "",
        missing_module=missing if kind is ModuleNotFoundError else "",
        missing_file=missing if kind is FileNotFoundError else "",
    )
