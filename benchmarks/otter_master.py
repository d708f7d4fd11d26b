"""Build an otter assignment from a short text, with the real `otter assign`.

A line `--- KIND` starts a cell. KIND is config, code, markdown, question (its YAML), solution,
answer (a Markdown solution), test, or outside (code after a question). In a test, what follows a
line `==>` is its output.
"""

import re
from collections.abc import Iterator
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output, new_raw_cell

from benchmarks.peers import run_peer

KERNEL_METADATA = {
    "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}
}
_BLOCK_BY_CELL_KIND = {"solution": "SOLUTION", "answer": "SOLUTION", "test": "TESTS"}


def run_otter_assign(name: str, text: str, directory: Path) -> None:
    """Write `text` as the notebook `name`.ipynb in `directory`, and generate dist/ from it."""
    directory.mkdir(parents=True, exist_ok=True)
    master = new_notebook(cells=list(_parse_cells(text)), metadata=KERNEL_METADATA)
    nbformat.write(master, directory / f"{name}.ipynb")
    run_peer(
        "otter", "assign", "--no-run-tests", "--no-pdfs", f"{name}.ipynb", "dist", cwd=directory
    )


def find_autograder_zip(directory: Path) -> Path:
    """Return the autograder archive that `otter assign` wrote under `directory`."""
    (archive,) = directory.glob("dist/autograder/*.zip")
    return archive


def _parse_cells(text: str) -> Iterator[NotebookNode]:
    """Yield the cells of `text`, with the raw cells that open and close otter's blocks."""
    _, *parts = re.split(r"^--- (\w+)\n", text + "\n--- outside\n", flags=re.MULTILINE)
    open_blocks: list[str] = []
    for kind, body in zip(parts[::2], map(str.strip, parts[1::2]), strict=True):
        if len(open_blocks) == 2 and open_blocks[1] != _BLOCK_BY_CELL_KIND.get(kind):
            yield new_raw_cell(f"# END {open_blocks.pop()}")
        if open_blocks and kind in ("question", "outside"):
            yield new_raw_cell(f"# END {open_blocks.pop()}")
        if kind in _BLOCK_BY_CELL_KIND and len(open_blocks) == 1:
            open_blocks.append(_BLOCK_BY_CELL_KIND[kind])
            yield new_raw_cell(f"# BEGIN {open_blocks[1]}")

        if kind == "config":
            yield new_raw_cell(f"# ASSIGNMENT CONFIG\n{body}")
        elif kind == "question":
            open_blocks.append("QUESTION")
            yield new_raw_cell(f"# BEGIN QUESTION\n{body}")
        elif kind in ("markdown", "answer"):
            yield new_markdown_cell(body)
        elif body:
            source, _, output = body.partition("\n==>\n")
            outputs = [new_output("stream", text=output)] if output else []
            yield new_code_cell(source, outputs=outputs)
