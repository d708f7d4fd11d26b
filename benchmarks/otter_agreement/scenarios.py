"""The otter assignments under assignments/, and their model-written submissions."""

import copy
import io
import re
import zipfile
from pathlib import Path
from typing import Literal

import msgspec
import nbformat
from msgspec import Struct
from msgspec.structs import replace
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

_CELL_SEPARATOR = re.compile(r"\n--- ?(\w*)\n")


class SubmissionSpec(Struct, forbid_unknown_fields=True):
    """A submission: the released notebook with the solutions filled in, and then these changes.

    In new text, a line `---` starts another cell. `--- markdown`, `--- tagged` (otter_ignore),
    `--- ignored` (the same, by metadata) and `--- q1` (checked by metadata) set its kind.
    """

    blank: bool = False  # leave the solutions out
    replace: dict[str, str] = {}
    append: str = ""
    metadata: dict[str, object] = {}
    form: Literal["notebook", "script", "export"] = "notebook"
    stem: str = ""  # the file's stem, if it differs from the assignment's name
    files: dict[str, str] = {}  # additional files, if `form` is "export"
    # The documented difference from otter that this submission demonstrates, if any.
    listed_difference: str = ""
    # With a `listed_difference`, fairmark must give the full score for all questions but these.
    failed_questions: list[str] = []
    quick: bool = False  # included in `--quick`


class Scenario(Struct, forbid_unknown_fields=True):
    """An otter assignment (its `master` text and support `files`) and the submissions to it."""

    master: str
    submissions: dict[str, SubmissionSpec]
    files: dict[str, str] = {}
    # Paths that must give the same scores as the autograder zip when passed to `fairmark grade`.
    equivalent_paths: list[str] = []

    def select_quick_subset(self) -> "Scenario":
        """Return a copy with only the `quick` submissions and the first equivalent path."""
        submissions = {name: spec for name, spec in self.submissions.items() if spec.quick}
        return replace(self, submissions=submissions, equivalent_paths=self.equivalent_paths[:1])


def read_scenarios() -> dict[str, Scenario]:
    """Read every file of assignments/, keyed by its stem."""
    files = sorted(Path(__file__).with_name("assignments").glob("*.toml"))
    return {file.stem: msgspec.toml.decode(file.read_bytes(), type=Scenario) for file in files}


def build_submission(name: str, dist_directory: Path, spec: SubmissionSpec) -> tuple[str, bytes]:
    """Return the file name and content of the submission `spec` to the assignment `name`.

    `dist_directory` is the output of `otter assign`.
    """
    notebook = _apply_edits(_read_student_notebook(name, dist_directory, spec.blank), spec)
    stem = spec.stem or name
    if spec.form == "script":
        code = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
        code = [source for source in code if "grader" not in source]
        return f"{stem}.py", "\n\n".join(code).encode()
    if spec.form == "notebook":
        return f"{stem}.ipynb", nbformat.writes(notebook).encode()
    archive_files = {".OTTER_LOG": "", "__zip_filename__": f"{name}_2027.zip"}
    archive_files |= {f"{stem}.ipynb": nbformat.writes(notebook), **spec.files}
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for path, text in archive_files.items():
            archive.writestr(zipfile.ZipInfo(path), text)
    return f"{name}_2027.zip", buffer.getvalue()


def _read_student_notebook(name: str, dist_directory: Path, blank: bool) -> NotebookNode:
    """Read the released notebook `name`, and fill in the solutions unless `blank` is set."""
    released, solved = (
        nbformat.read(dist_directory / subdirectory / f"{name}.ipynb", 4)
        for subdirectory in ("student", "autograder")
    )
    code = ([c for c in nb.cells if c.cell_type == "code"] for nb in (released, solved))
    for cell, solution in zip(*code, strict=True):
        if not blank and "SOLUTION" in solution.source:
            cell.source = re.sub(r" *# (BEGIN|END) SOLUTION\n?| +# SOLUTION", "", solution.source)
    return released


def _apply_edits(notebook: NotebookNode, spec: SubmissionSpec) -> NotebookNode:
    """Apply the replacements, appended code and metadata of `spec` to `notebook`, in place."""
    for old, new in spec.replace.items():
        matching_cells = [cell for cell in notebook.cells if old in cell.source]
        if len(matching_cells) != 1:
            raise ValueError(f"replace: {old!r} occurs in {len(matching_cells)} cells, expected 1")
        matching_cells[0].source = matching_cells[0].source.replace(old, new)
    if spec.append:
        notebook.cells.append(new_code_cell(spec.append))
    cells = []
    for cell in notebook.cells:
        cell.source, *parts = _CELL_SEPARATOR.split(cell.source)
        cells += [cell, *map(_make_cell, parts[::2], parts[1::2])]
    for index, cell in enumerate(cells):
        cell.id = f"cell-{index}"  # random ids would invalidate otter's cached scores
    notebook.cells = cells
    notebook.metadata.update(copy.deepcopy(spec.metadata))
    return notebook


def _make_cell(kind: str, source: str) -> NotebookNode:
    if kind == "markdown":
        return new_markdown_cell(source)
    metadata_by_kind = {
        "": {},
        "tagged": {"tags": ["otter_ignore"]},
        "ignored": {"otter": {"ignore": True}},
    }
    return new_code_cell(source, metadata=metadata_by_kind.get(kind, {"otter": {"tests": [kind]}}))
