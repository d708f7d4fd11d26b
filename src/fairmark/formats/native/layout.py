"""Which cells of a native notebook are code to grade, and which are text answers."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from fairmark.model.document import Cell, TextCell
from fairmark.model.notebook import Notebook, NotebookCell

SKIP_TAG = "skip-grading"

_ANY_QUESTION = r"q?\d\w*"
_PROMPT_OPENING = r"[\s#*_<!-]*(?:(\w+_written)|(?:your )?answer (?:to |for )?\(?({})\b)"
_PROMPT_CLOSING = r"\)?[*_]*(?: *\(.*?\))?[*_]*(?: *(?::|\.(?!\d)|-->))?[*_]*"


@dataclass(frozen=True)
class NativeLayout:
    """A `SubmissionLayout`. `text_answers` maps question ids to the names of their text answers."""

    text_answers: Mapping[str, str]

    def arrange_notebook(self, notebook: Notebook) -> list[Cell | TextCell]:
        """A text answer runs from its prompt to the next code, heading or prompt."""
        cells: list[Cell | TextCell] = []
        paragraphs: dict[str, list[str]] = {}  # by answer name
        last_indices: dict[str, int] = {}  # in `cells`, where each answer ends
        name = ""
        for number, cell in enumerate(notebook.cells, start=1):
            if cell.cell_type == "code":
                name = "" if cell.source.strip() else name
                if SKIP_TAG not in cell.tags:
                    cells.append(Cell(f"cell {number}", cell.source))
            elif cell.cell_type == "markdown":
                prompted_name, text = self._split_prompt(cell)
                if prompted_name is not None or text.startswith("#"):
                    name = prompted_name or ""
                if name and text:
                    paragraphs.setdefault(name, []).append(text)
                    last_indices[name] = len(cells)
        for name, index in sorted(last_indices.items(), key=lambda item: -item[1]):
            cells.insert(index, TextCell(name, "\n\n".join(paragraphs[name])))
        return cells

    def arrange_script(self, script: Cell) -> list[Cell]:
        return [script]

    def includes_file(self, name: str) -> bool:
        return True

    def _split_prompt(self, cell: NotebookCell) -> tuple[str | None, str]:
        """Return the answer that `cell` opens, by its tag or heading, and the text after that.

        The name is None if the cell has no prompt, and "" if its question has no written part.
        """
        tagged = next((item for item in self.text_answers.items() if item[1] in cell.tags), None)
        question_pattern = re.escape(tagged[0]) if tagged else _ANY_QUESTION
        pattern = _PROMPT_OPENING.format(question_pattern) + _PROMPT_CLOSING
        heading = re.match(pattern, cell.source, re.IGNORECASE)
        text = cell.source[heading.end() if heading else 0 :].strip()
        if tagged or not heading:
            return tagged and tagged[1], text
        label = (heading[1] or heading[2]).lower()
        names = (n for id_, n in self.text_answers.items() if label in (id_.lower(), n.lower()))
        return next(names, ""), text
