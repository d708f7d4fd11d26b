"""Each built-in assignment's release, checked with the stubs and with the reference."""

import json

import jupytext
import nbformat
import pytest
from courses import ROOT, run_command
from nbclient import NotebookClient

from fairmark.authoring.release import write_release
from fairmark.formats.native.course import Course

COURSE = Course(ROOT)


def check_file(release_directory, name):
    return json.loads(run_command("check", name, "--json", cwd=release_directory).stdout)


def insert_solutions(notebook, reference):
    """Copy each cell of `reference` into `notebook`, above its question's `fairmark.check`."""
    source_by_title = {
        c.metadata.get("title"): c.source for c in jupytext.reads(reference, "py:percent").cells
    }
    for cell, next_cell in zip(notebook.cells, notebook.cells[1:], strict=False):
        if next_cell.source.startswith("import fairmark"):
            cell.source = source_by_title[next_cell.source.split('"')[1]]
    notebook.cells = [
        cell for cell in notebook.cells if "__main__" not in cell.source or cell.cell_type != "code"
    ]


@pytest.mark.slow
@pytest.mark.parametrize("slug", COURSE.slugs)
def test_the_stub_fails_and_the_reference_passes(slug, tmp_path):
    paths = COURSE.get_assignment(slug)
    release_directory = write_release(paths, tmp_path)
    reference = paths.reference_file.read_text(encoding="utf-8")
    for name in (f"{slug}.py", f"{slug}.ipynb"):
        result = check_file(release_directory, name)
        assert (result["score"], result["notes"]) == (0, [])

    (release_directory / f"{slug}.py").write_text(reference, encoding="utf-8")
    notebook = nbformat.read(release_directory / f"{slug}.ipynb", 4)
    insert_solutions(notebook, reference)
    nbformat.write(notebook, release_directory / f"{slug}.ipynb")
    for name in (f"{slug}.py", f"{slug}.ipynb"):
        result = check_file(release_directory, name)
        assert result["score"] == result["max_score"] > 0

    NotebookClient(notebook, resources={"metadata": {"path": release_directory}}).execute()
    check_cells = [cell for cell in notebook.cells if cell.source.startswith("import fairmark")]
    for cell in check_cells:
        output = cell.outputs[-1].data["text/plain"]
        assert "Public checks" in output
        assert not any(word in output for word in ("FAIL", "todo", "ERROR", "differently"))
    assert check_cells
