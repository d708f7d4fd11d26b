"""A submission as a sequence of code and prose, before a runtime has parsed the code."""

from typing import Protocol

from msgspec import Struct

from fairmark.model.notebook import Notebook


class Cell(Struct, frozen=True):
    """A script, or one code cell of a notebook."""

    label: str  # how messages name it: "bioassay.py" or "cell 4"
    source: str


class TextCell(Struct, frozen=True):
    """The prose of a text answer."""

    answer_name: str
    text: str


class SubmissionLayout(Protocol):
    """A format's rules on which parts of a submission are graded, and what runs around them."""

    def arrange_notebook(self, notebook: Notebook) -> list[Cell | TextCell]:
        """Return the cells to run and the text answers, in order. May raise InputError."""

    def arrange_script(self, script: Cell) -> list[Cell]:
        """Return the cells to run for `script`."""

    def includes_file(self, name: str) -> bool:
        """Return whether the student's file `name` is copied into the working directory."""


class ProgramRules(Struct, frozen=True, kw_only=True):
    """How a runtime turns an assignment's submissions into programs."""

    module_name: str
    layout: SubmissionLayout
    # Run as a Jupyter kernel would: an error ends its cell, and a script may use magics.
    emulate_kernel: bool = False
    # How many time limits the top-level code may use before each statement's limit shrinks.
    slow_statement_count: int = 3
