"""Splits source into top-level statements, so that a syntax error loses only its own."""

import ast
import re
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

PARSE_ERRORS = (SyntaxError, ValueError, RecursionError, MemoryError)

# An unindented line begins a statement unless it is a comment, a closing bracket or a clause.
_STATEMENT_START = re.compile(r"""(?!(else|elif|except|finally)\b)[^\s#)\]}]""")
_DEFINITION = re.compile(r"(?:def|class)\s+(\w+)|([\w, ]+?)\s*(?::[^=\n]+)?=")
_MAX_BLOCKS = 200  # unindented lines that one statement may span, as a long string does


class InvalidStatement(NamedTuple):
    """A statement that does not parse."""

    line: int
    bound_names: list[str]
    error: BaseException
    error_line: int


def split_statements(source: str) -> Iterator[ast.stmt | InvalidStatement]:
    try:
        yield from ast.parse(source).body
    except PARSE_ERRORS:
        yield from _recover_statements(re.findall(r".*\n?", source))


def list_bound_names(node: ast.AST) -> list[str]:
    """List the global names that running `node` would set; "*" stands for a star import."""
    match node:
        case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
            return [name]
        case ast.alias(name, alias):
            return [alias or name.partition(".")[0]]
        case ast.Name(name, ast.Store()):
            return [name]
        case ast.expr() if not isinstance(node, ast.Tuple | ast.List | ast.Starred):
            return []
    return [name for child in ast.iter_child_nodes(node) for name in list_bound_names(child)]


def is_trivial(node: ast.stmt) -> bool:
    """Return whether `node` only defines something, and so cannot take long."""
    if isinstance(node, ast.FunctionDef) and not node.decorator_list:
        parts: list[ast.expr | None] = [*node.args.defaults, *node.args.kw_defaults]
    elif isinstance(node, ast.Assign | ast.AnnAssign | ast.Expr):
        parts = [node.value]
    else:
        return False
    costly = ast.Call | ast.comprehension | ast.BinOp
    return not any(isinstance(inner, costly) for part in parts if part for inner in ast.walk(part))


def _recover_statements(lines: list[str]) -> Iterator[ast.stmt | InvalidStatement]:
    """From each unindented line, take the shortest run of `lines` that parses.

    An error-recovering grammar would let an unclosed docstring swallow the next function.
    """
    inner_starts = (i for i, line in enumerate(lines) if i and _STATEMENT_START.match(line))
    starts = [0, *inner_starts, len(lines)]
    blocks = ["".join(lines[start:end]) for start, end in pairwise(starts)]
    index = 0
    while index < len(blocks):
        offset, errors = starts[index], []
        for text in accumulate(blocks[index : index + _MAX_BLOCKS]):
            try:
                tree = ast.parse(text)
            except PARSE_ERRORS as error:
                errors.append(error)
                if not _is_incomplete(text, error):
                    break
            else:
                yield from ast.increment_lineno(tree, offset).body
                index += len(errors) + 1
                errors = []
                break
        if errors:
            definition = _DEFINITION.match(blocks[index])
            names = re.findall(r"\w+", definition[1] or definition[2]) if definition else []
            error_line = offset + (getattr(errors[0], "lineno", 1) or 1)
            yield InvalidStatement(offset + 1, names, errors[0], error_line)
            index += 1


def _is_incomplete(text: str, error: BaseException) -> bool:
    """Return whether more lines might make `text`, which raised `error`, parse."""
    last_line = text.rstrip().rpartition("\n")[2]
    symptoms = ("never closed", "triple-quoted", "EOF", "expected an indented block")
    return (
        text.startswith("@")
        or last_line.endswith("\\")
        or any(symptom in str(error) for symptom in symptoms)
    )
