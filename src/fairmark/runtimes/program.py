"""A parsed submission: the code that enters the sandbox, and the prose that does not."""

from msgspec import Struct
from msgspec.structs import replace

from fairmark.model.document import Cell


class Program(Struct, frozen=True):
    module_name: str
    cells: tuple[Cell, ...]
    files: dict[str, bytes] = {}  # written to its working directory, by relative POSIX path
    is_notebook: bool = False  # whether it gets `display` and the magics
    emulate_kernel: bool = False  # see `ProgramRules`
    text_answers: dict[str, str] = {}  # by answer name
    language: str = "python"

    def append_cell(self, cell: Cell) -> "Program":
        """Return a copy that runs `cell` last, in the same namespace."""
        return replace(self, cells=(*self.cells, cell))
