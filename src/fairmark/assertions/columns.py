"""Reads each parameter's draws from the value that a sampler returned."""

from collections.abc import Mapping, Sequence
from typing import Any

from fairmark.assertions.arrays import FloatArray, as_array, as_finite_array
from fairmark.assertions.describe import describe
from fairmark.assertions.mismatch import Mismatch
from fairmark.values.adapters import adapt_value


def read_columns(
    value: object, names: Sequence[str], *, by_position: bool = False
) -> list[FloatArray]:
    """Return the draws in `value` of each parameter in `names`: finite arrays of one shape.

    `value` is a mapping, a DataFrame, or a PyMC or CmdStanPy fit; its other names are ignored. With
    `by_position`, it may also be unnamed arrays in the order of `names`. Any other value raises a
    Mismatch.

    >>> read_columns({"mu": [1, 2], "lp__": [0, 0]}, ["mu"])
    [array([1., 2.])]
    """
    draws: Any = adapt_value(value)
    is_table = hasattr(type(draws), "columns")
    if isinstance(draws, Mapping) or (is_table and all(name in draws for name in names)):
        if missing := [name for name in names if name not in draws]:
            raise Mismatch(f"there are no draws named {' or '.join(missing)}")
        parts = [draws[name] for name in names]
    elif not by_position:
        raise Mismatch(
            f"the draws must be a dict of arrays, or a DataFrame, with {' and '.join(names)}",
            got=f"columns {list(draws)[:10]}" if is_table else describe(draws),
        )
    elif len(names) == 1:
        parts = [draws]
    else:
        parts = _split_parameters(draws, names)
    columns = [
        as_finite_array(part, None, f"the sample of {name}")
        for name, part in zip(names, parts, strict=True)
    ]
    if len({column.shape for column in columns}) > 1:
        raise Mismatch(
            f"the draws of {' and '.join(names)} must all have the same shape",
            got=", ".join(str(column.shape) for column in columns),
        )
    return columns


def _split_parameters(value: object, names: Sequence[str]) -> list[Any]:
    """Split `value`, a tuple of arrays or a table, into one array for each of `names`."""
    if isinstance(value, tuple | list) and len(value) == len(names):
        return list(value)
    table = as_array(value, None, name="the sample")
    if table.ndim >= 2 and len(table) == len(names):
        return list(table)
    if table.ndim == 2 and table.shape[1] == len(names):
        return list(table.T)
    raise Mismatch(
        f"the result must be {len(names)} arrays of draws: {', '.join(names)}",
        got=f"shape {table.shape}",
    )
