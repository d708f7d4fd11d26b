"""Arranges a submission as otter runs it: seeded before each cell, with its checks in place."""

from dataclasses import dataclass
from typing import Any

from fairmark.errors import InputError
from fairmark.formats.otter.bundle import OtterConfig
from fairmark.model.document import Cell, TextCell
from fairmark.model.notebook import Notebook

_LABEL = "otter"  # of the cells that the student did not write
_PRELUDE = Cell(
    _LABEL, "__import__('fairmark.runtimes.python.otter_api', fromlist=['*']).install_modules()"
)


@dataclass(frozen=True)
class OtterLayout:
    """The `SubmissionLayout` for an autograder with `config`."""

    config: OtterConfig

    def arrange_notebook(self, notebook: Notebook) -> list[Cell | TextCell]:
        actual_name = get_otter_metadata(notebook.metadata).get("assignment_name")
        expected_name = self.config.assignment_name
        if expected_name and actual_name and actual_name != expected_name:
            raise InputError(f"This notebook is for {actual_name!r}, not {expected_name!r}.")
        cells: list[Cell | TextCell] = [_PRELUDE]
        for number, cell in enumerate(notebook.cells, start=1):
            metadata = get_otter_metadata(cell.metadata)
            if metadata.get("ignore") or "otter_ignore" in cell.tags:
                continue
            if cell.cell_type == "code":
                if not cell.source.startswith("%%"):
                    cells += self._create_seed_cells()
                cells.append(Cell(f"cell {number}", cell.source))
            if isinstance(tests := metadata.get("tests"), list) and tests:
                calls = (f"__import__('otter').Notebook().check({str(test)!r})" for test in tests)
                cells += [*self._create_seed_cells(), Cell(_LABEL, "\n".join(calls))]
        return cells

    def arrange_script(self, script: Cell) -> list[Cell]:
        return [_PRELUDE, *self._create_seed_cells(), script]

    def includes_file(self, name: str) -> bool:
        return not name.startswith("tests/")  # only the instructor's tests count

    def _create_seed_cells(self) -> list[Cell]:
        seed, variable = self.config.seed, self.config.seed_variable
        if seed is None:
            return []
        if variable:
            return [Cell(_LABEL, f"{variable} = {seed}")]
        generators = ("__import__('numpy').random", "__import__('random')")
        return [Cell(_LABEL, ", ".join(f"{generator}.seed({seed})" for generator in generators))]


def get_otter_metadata(metadata: dict[str, Any]) -> dict[str, Any]:
    """Return otter's part of the `metadata` of a notebook or a cell."""
    otter = metadata.get("otter")
    return otter if isinstance(otter, dict) else {}
