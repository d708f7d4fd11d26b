"""Takes the text answers out of a program, so that prose does not enter the sandbox.

A script answers in a string literal. That literal is prose, and is removed, if no other code
mentions its variable. Otherwise it is code: it runs, and the grader reads the variable afterwards.
So does a literal in a cell that has a syntax error.
"""

import ast
import warnings
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import accumulate
from typing import NamedTuple

from fairmark.model.document import Cell, TextCell
from fairmark.runtimes.python.statements import PARSE_ERRORS, list_bound_names


class _Literal(NamedTuple):
    name: str
    text: str
    node: ast.Constant


def extract_text_answers(
    document: Sequence[Cell | TextCell], names: Collection[str]
) -> tuple[list[Cell], dict[str, str]]:
    """Return the code of `document` without its prose, and the text for each of `names`.

    Of several texts for one name, the last counts, but a blank literal never replaces a text cell.
    """
    code_cells = [cell for cell in document if isinstance(cell, Cell)]
    trees = {cell: _parse_cell(cell) for cell in code_cells if any(n in cell.source for n in names)}
    prose_names = set(names) - _find_names_in_code(trees, names)
    cells, answers, text_cell_names = [], dict[str, str](), set[str]()
    for cell in document:
        if isinstance(cell, TextCell):
            answers[cell.answer_name] = cell.text
            text_cell_names.add(cell.answer_name)
        elif tree := trees.get(cell):
            for name in set(list_bound_names(tree)) - prose_names:
                answers.pop(name, None)
            literals = [each for each in _find_literals(tree) if each.name in prose_names]
            for name, text, _ in literals:
                if text.strip() or name not in text_cell_names:
                    answers[name] = text
            cells.append(Cell(cell.label, _blank_literals(cell.source, literals)))
        else:
            cells.append(cell)
    return cells, answers


def _parse_cell(cell: Cell) -> ast.Module | None:
    with suppress(*PARSE_ERRORS), warnings.catch_warnings(action="ignore"):
        return ast.parse(cell.source)
    return None


def _find_names_in_code(trees: dict[Cell, ast.Module | None], names: Collection[str]) -> set[str]:
    """Return those of `names` that occur anywhere but as the target of a top-level literal."""
    mention_counts = Counter[str]()
    for cell, tree in trees.items():
        if tree:
            mention_counts.update(node.id for node in ast.walk(tree) if isinstance(node, ast.Name))
            mention_counts.subtract(literal.name for literal in _find_literals(tree))
        else:
            mention_counts.update(name for name in names if name in cell.source)
    return {name for name in names if mention_counts[name]}


def _find_literals(tree: ast.Module) -> Iterator[_Literal]:
    for statement in tree.body:
        match statement:
            case ast.Assign([ast.Name(name)], ast.Constant(str(text)) as node) | ast.AnnAssign(
                ast.Name(name), _, ast.Constant(str(text)) as node
            ):
                yield _Literal(name, text, node)


def _blank_literals(source: str, literals: Sequence[_Literal]) -> str:
    """Replace each of `literals` in `source` by an empty string on as many lines."""
    content = source.encode()  # columns are offsets in UTF-8
    line_offsets = [0, *accumulate(map(len, content.splitlines(keepends=True)))]
    pieces, offset = [], 0
    for _, _, node in literals:
        assert node.end_lineno and node.end_col_offset is not None
        pieces.append(content[offset : line_offsets[node.lineno - 1] + node.col_offset])
        pieces.append(b'(""' + b"\n" * (node.end_lineno - node.lineno) + b")")
        offset = line_offsets[node.end_lineno - 1] + node.end_col_offset
    return b"".join([*pieces, content[offset:]]).decode()
