"""Copies a running kernel's definitions into a program, so that checking cannot harm the kernel."""

import io
import linecache
import marshal
import pickle
from collections.abc import Iterable
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from cloudpickle import Pickler

from fairmark.errors import InputError
from fairmark.model.document import Cell
from fairmark.runtimes.program import Program

_SNAPSHOT_FILE = ".definitions"


def create_snapshot(
    namespace: dict[str, Any], names: Iterable[str], module_name: str, files: dict[str, bytes]
) -> Program:
    """Return a program with `files` that defines `names`, and all they use, as in `namespace`."""
    buffer = io.BytesIO()
    pickler = _SnapshotPickler(buffer, namespace)
    try:
        pickler.dump({name: namespace[name] for name in names if name in namespace})
    except Exception as error:
        raise InputError(
            f"Your functions use something that cannot be copied ({error}). "
            "Save the notebook, and run `fairmark check` in a terminal instead."
        ) from None
    # As statements of their own, slow imports are preloaded and do not count against a limit.
    imports = [f"import {name}" for name in sorted(pickler.libraries)]
    restore = f"__import__({__name__!r}, fromlist=['*']).restore_snapshot(globals())"
    # The cells have already run. Their text is included only for tracebacks.
    cells = [Cell(label, "") for label in pickler.sources]
    cells.append(Cell("the notebook", "\n".join([*imports, restore])))
    files = files | pickler.sources | {_SNAPSHOT_FILE: buffer.getvalue()}
    return Program(module_name, tuple(cells), files, is_notebook=True)


def restore_snapshot(namespace: dict[str, Any]) -> None:
    """Load the snapshot into `namespace`. This runs in the sandbox."""

    class SnapshotUnpickler(pickle.Unpickler):
        def persistent_load(self, pid: object) -> object:
            return namespace

    namespace.update(SnapshotUnpickler(io.BytesIO(Path(_SNAPSHOT_FILE).read_bytes())).load())


class _SnapshotPickler(Pickler):  # type: ignore[misc]
    def __init__(self, file: io.BytesIO, namespace: dict[str, Any]) -> None:
        super().__init__(file)
        self.libraries: set[str] = set()
        self.sources: dict[str, bytes] = {}  # by cell label
        self._labels: dict[str, str] = {}  # by the kernel's file name
        # The copied functions must share the sandbox's globals, as a loaded notebook's do.
        self._globals = self.globals_ref[id(namespace)] = {}  # type: ignore[var-annotated]

    def persistent_id(self, value: object) -> str | None:
        return "globals" if value is self._globals else None

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, CodeType):
            return marshal.loads, (marshal.dumps(self._label_code(value)),)
        library = value.__name__ if isinstance(value, ModuleType) else None
        if library and getattr(value, "__spec__", None):
            self.libraries.add(library)
        return super().reducer_override(value)

    def _label_code(self, code: CodeType) -> CodeType:
        """Name the cell of `code` after what it defines, instead of the kernel's temporary file."""
        label = self._labels.setdefault(code.co_filename, f"the cell of {code.co_name.strip('<>')}")
        self.sources[label] = "".join(linecache.getlines(code.co_filename)).encode()
        inner = (self._label_code(c) if isinstance(c, CodeType) else c for c in code.co_consts)
        return code.replace(co_filename=label, co_consts=tuple(inner))
