"""Short, readable renderings of any value."""

import sys
from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any

import numpy as np

from fairmark.values.drawing import Drawing

MAX_LENGTH = 400
_MAX_ITEMS = 8
_MAX_DEPTH = 3
_MAX_TEXT_LENGTH = 80
_BRACKETS = {list: ("[", "]"), set: ("{", "}"), frozenset: ("{", "}")}


def describe(value: object) -> str:
    """Render `value` on one line of at most 400 printable characters.

    The text comes from the value, so use it for a Mismatch's `got` or `expected`, not its summary.

    >>> describe(list(range(99)))
    '[0, 1, 2, 3, 4, 5, 6, 7, ... (99 in all)]'
    """
    text = _truncate_text(_render_value(value, _MAX_DEPTH), MAX_LENGTH)
    return "".join(character if character.isprintable() else "?" for character in text)


def kind_of(value: object) -> str:
    """Name the type of `value` from a fixed list, which makes it safe in a Mismatch's summary.

    >>> kind_of([1, 2])
    'a list'
    """
    kinds: list[tuple[Any, str]] = [
        (type(None), "None"),
        (bool | np.bool_, "True or False"),
        (complex | np.complexfloating, "a complex number"),
        (int | float | np.number, "a number"),
        (str, "a string"),
        (list, "a list"),
        (tuple, "a tuple"),
        (set | frozenset, "a set"),
        (Mapping, "a dict"),
        (np.ndarray, "an array"),
        (Drawing, "a figure"),
    ]
    for types, description in kinds:
        if isinstance(value, types):
            return description
    for name in ("Series", "DataFrame"):
        if is_pandas(value, name):
            return f"a {name}"
    return "a function" if callable(value) else "another kind of object"


def format_magnitude(size: float) -> str:
    """Format the positive `size` to two digits: enough to act on, too few to reveal a value."""
    return "more than 1,000" if size > 1000 else f"{float(f'{size:.2g}'):,g}"


def is_pandas(value: object, *class_names: str) -> bool:
    """Return whether `value` is of a pandas class in `class_names`, without importing pandas."""
    pandas = sys.modules.get("pandas")
    return bool(pandas and any(isinstance(value, getattr(pandas, name)) for name in class_names))


def _render_value(value: Any, depth: int) -> str:
    """Render `value`, showing the items of containers down to `depth` levels."""
    if isinstance(value, float | np.floating):
        return repr(float(f"{value:.8g}"))
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, int) and value.bit_length() > 200:
        return "<a huge integer>"
    if isinstance(value, str | bytes):
        return repr(value[:_MAX_TEXT_LENGTH]) + ("..." if len(value) > _MAX_TEXT_LENGTH else "")
    if isinstance(value, np.ndarray):
        return _render_array(value, depth)
    if isinstance(value, Mapping):
        return "{" + _render_pairs(value.items(), len(value), depth) + "}"
    if isinstance(value, list | tuple | set | frozenset):
        opening, closing = _BRACKETS.get(type(value), ("(", ")"))
        comma = "," if isinstance(value, tuple) and len(value) == 1 else ""
        return f"{opening}{_render_items(value, depth)}{comma}{closing}"
    if is_pandas(value, "Series"):
        return f"Series({{{_render_pairs(value.items(), len(value), depth)}}})"
    if is_pandas(value, "DataFrame"):
        return _render_table(value, depth)
    if isinstance(value, np.random.Generator):
        return "rng"
    if callable(value):
        return "<function>"
    try:
        return _truncate_text(" ".join(repr(value).split()), _MAX_TEXT_LENGTH)
    except Exception:
        return "<object>"


def _render_array(array: Any, depth: int) -> str:
    if array.ndim == 0:
        return _render_value(array[()], depth - 1) if depth > 0 else "..."
    if array.size <= 2 * _MAX_ITEMS and array.ndim <= 2 and len(array) <= _MAX_ITEMS:
        return f"array({_render_value(array.tolist(), depth)})"
    first = _render_items(list(array.flat[:4]), depth)
    return f"array([{first}{', ...' if array.size > 4 else ''}], shape={array.shape})"


def _render_table(table: Any, depth: int) -> str:
    row_count, column_count = table.shape
    if row_count > _MAX_ITEMS or table.size > 3 * _MAX_ITEMS:
        return f"DataFrame({row_count} rows, columns=[{_render_items(table.columns, depth)}])"
    cells = ((name, column.tolist()) for name, column in table.items())
    has_default_index = list(table.index) == list(range(row_count))
    index = "" if has_default_index else f", index=[{_render_items(table.index, depth)}]"
    return f"DataFrame({{{_render_pairs(cells, column_count, depth)}}}{index})"


def _render_items(items: Any, depth: int) -> str:
    shown = islice(items, _MAX_ITEMS if depth > 0 else 0)
    return _join_items([_render_value(item, depth - 1) for item in shown], len(items))


def _render_pairs(pairs: Iterable[tuple[object, object]], count: int, depth: int) -> str:
    shown = islice(pairs, _MAX_ITEMS if depth > 0 else 0)
    return _join_items(
        [f"{_render_value(k, depth - 1)}: {_render_value(v, depth - 1)}" for k, v in shown], count
    )


def _join_items(parts: list[str], count: int) -> str:
    """Join the rendered `parts`, and state the total `count` if some items were omitted."""
    return ", ".join(parts if len(parts) == count else [*parts, f"... ({count} in all)"])


def _truncate_text(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 3] + "..."
