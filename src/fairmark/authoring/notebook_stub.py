"""Builds the students' notebook: the script stub's cells, with the handout's text between them."""

import json
import re
from collections.abc import Collection, Iterator
from typing import Any

from fairmark.authoring.handout import list_headings
from fairmark.formats.native.answers import get_text_variable
from fairmark.formats.native.layout import SKIP_TAG

# Follows the variable of a text answer in the script. The notebook has a Markdown cell instead.
TEXT_PLACEHOLDER = ' = r"""\n"""  # your answer goes between the quotes'

_TEXT_ASSIGNMENT = re.compile(rf"\n*^(\w+){re.escape(TEXT_PLACEHOLDER)}", re.MULTILINE)
_PROMPT = "**Your answer to {}** (double-click, and write below this line):\n\n"
_INSTRUCTIONS = """\
**In this notebook,** fill in each function, run its cell, then run the `fairmark.check` cell below
it. If Python cannot find `fairmark`, run `%pip install -r requirements.txt` in a new cell and
restart the kernel. What is graded is the saved notebook, run from the top."""


def create_notebook_stub(script: str, handout: str, question_ids: Collection[str]) -> str:
    """Return the JSON of a notebook with the cells of `script` under the sections of `handout`."""
    import jupytext
    from nbformat import v4, writes

    # The script's docstring only points to the handout, which the notebook contains.
    script_cells = jupytext.reads(script[max(script.find("# %%"), 0) :], "py:percent").cells
    sections = list(_split_sections(handout, question_ids))
    _, introduction = sections.pop(0)
    cells = [v4.new_markdown_cell(introduction), v4.new_markdown_cell(_INSTRUCTIONS)]
    for cell in script_cells:
        title = cell.metadata.get("title")
        while title and title in (question_id for question_id, _ in sections):
            cells.append(v4.new_markdown_cell(sections.pop(0)[1]))
        cells += _convert_cell(cell, question_ids)
    cells += [v4.new_markdown_cell(text) for _, text in sections]

    cells = [cell for cell in cells if cell.source.strip()]
    for index, cell in enumerate(cells):
        cell["id"] = f"cell-{index}"  # nbformat's ids are random, and would change on every run
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return str(writes(v4.new_notebook(cells=cells, metadata={"kernelspec": kernel}))) + "\n"


def _convert_cell(cell: Any, question_ids: Collection[str]) -> Iterator[Any]:
    """Yield the code of a script's `cell`, a cell that checks it, and its text answers' prompts."""
    from nbformat import v4

    if cell.cell_type != "code":
        yield v4.new_markdown_cell(cell.source)
        return
    source = _TEXT_ASSIGNMENT.sub("", cell.source).strip()
    yield v4.new_code_cell(source)
    if (title := cell.metadata.get("title")) in question_ids and source:
        check = f"import fairmark\n\nfairmark.check({json.dumps(title)})"
        yield v4.new_code_cell(check, metadata={"tags": [SKIP_TAG]})
    id_by_variable = {get_text_variable(question_id): question_id for question_id in question_ids}
    for name in _TEXT_ASSIGNMENT.findall(cell.source):
        yield v4.new_markdown_cell(_PROMPT.format(id_by_variable[name]), metadata={"tags": [name]})


def _split_sections(handout: str, question_ids: Collection[str]) -> Iterator[tuple[str, str]]:
    """Yield each section of `handout`, after the id of the question that it opens, or ""."""
    lines = handout.splitlines()
    question_id, start, level = "", 0, 0
    for heading in list_headings(handout, question_ids):
        if heading.question_id or (question_id and heading.level <= level):  # not a subheading
            yield question_id, "\n".join(lines[start : heading.line - 1]).strip()
            question_id, start, level = heading.question_id, heading.line - 1, heading.level
    yield question_id, "\n".join(lines[start:]).strip()
