"""Compares an answer with an expected value: type, then shape, then value."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from fairmark.assertions.answer_path import AnswerPath
from fairmark.assertions.arrays import (
    FloatArray,
    convert_numbers,
    describe_array,
    is_sequence,
    require_array,
)
from fairmark.assertions.describe import describe, is_pandas, kind_of

_Part = tuple[Any, Any, Any]  # a key, the answer's value for it, and the expected value


def assert_close(
    got: object,
    expected: object,
    *,
    rtol: float = 1e-6,
    atol: float = 1e-12,
    name: str = "the answer",
) -> None:
    """Assert that `got` has the type, the shape and the value of `expected`.

    A number passes when |got - expected| <= `atol` + `rtol` * |expected|. The default `atol` allows
    only rounding error around zero; pass `atol=0` where values below 1e-12 matter. NaN matches only
    NaN, and an infinity only the same infinity. Bools and strings are not numbers.

    Any list, tuple, array or Series of the right shape is accepted for a sequence. Extra keys,
    extra columns and extra labelled rows are ignored. Rows are matched by label when the expected
    index holds strings, and otherwise by position. `name` is what messages call `got`.

    >>> assert_close({"mean": 1.3544, "sd": 0.2}, {"mean": 1.354}, atol=5e-4)
    """
    if not (rtol >= 0 and atol >= 0):
        raise ValueError(f"rtol and atol must be zero or more, not rtol={rtol!r} and atol={atol!r}")
    _compare_values(got, expected, rtol, atol, AnswerPath(name))


def _compare_values(got: Any, expected: Any, rtol: float, atol: float, path: AnswerPath) -> None:
    """Compare `got` with `expected` recursively, by the rule for the type of `expected`."""
    if isinstance(expected, Mapping):
        parts = _pair_keys(got, expected, path)
    elif is_pandas(expected, "DataFrame"):
        parts = _pair_columns(got, expected, path)
    elif (numbers := convert_numbers(expected)) is not None:
        return _compare_numbers(require_array(got, numbers.shape, path), numbers, rtol, atol, path)
    elif is_sequence(expected):
        parts = _pair_positions(got, expected, path)
    else:
        return _compare_exactly(got, expected, path)
    for key, got_part, expected_part in parts:
        _compare_values(got_part, expected_part, rtol, atol, path.append_key(key))
    return None


def _pair_keys(got: Any, expected: Mapping[Any, Any], path: AnswerPath) -> list[_Part]:
    """Pair each value of the mapping `expected` with that of the same key in `got`."""
    if is_pandas(got, "Series"):
        _find_labels(got.index, list(expected), "key", path)
    elif not isinstance(got, Mapping):
        raise path.create_type_mismatch(got, "a dict", describe(expected))
    elif not all(key in got for key in expected):
        _find_labels(got, list(expected), "key", path)
    return [(key, got[key], value) for key, value in expected.items()]


def _pair_columns(got: Any, expected: Any, path: AnswerPath) -> list[_Part]:
    """Pair the DataFrames `got` and `expected` by row if rows are labelled, else by column."""
    if not is_pandas(got, "DataFrame"):
        raise path.create_type_mismatch(got, "a DataFrame", describe(expected))
    columns = _find_labels(got.columns, list(expected.columns), "column", path)
    if expected.index.inferred_type == "string":
        rows = _find_labels(got.index, list(expected.index), "row", path)
        got_rows, expected_rows = (
            [dict(zip(expected.columns, row, strict=True)) for row in table]
            for table in (got.to_numpy(object)[rows][:, columns], expected.to_numpy(object))
        )
        return list(zip(expected.index, got_rows, expected_rows, strict=True))
    if len(got) != len(expected):
        problem = "has the wrong number of rows"
        raise path.create_mismatch(problem, f"{len(got)} rows", f"{len(expected)} rows")
    return [(label, got[label], column) for label, column in expected.items()]


def _find_labels(
    available: Any, expected_labels: list[Any], noun: str, path: AnswerPath
) -> list[int]:
    """Return the position in `available` of each of `expected_labels`.

    Raise a Mismatch, which calls a label `noun`, unless each occurs exactly once.
    """
    labels = list(available)
    positions: dict[Any, list[int]] = {}
    for position, label in enumerate(labels):
        positions.setdefault(label if _is_hashable(label) else None, []).append(position)
    for label in expected_labels:
        count = len(positions.get(label, []))
        if count != 1:
            problem = f"repeats a {noun}" if count else f"lacks a {noun}"
            got = f"{noun}s {describe(labels)}"
            raise path.create_mismatch(problem, got, f"one {noun} {describe(label)}")
    return [positions[label][0] for label in expected_labels]


def _is_hashable(value: object) -> bool:
    try:
        hash(value)
    except TypeError:
        return False
    return True


def _pair_positions(got: Any, expected: Any, path: AnswerPath) -> list[_Part]:
    """Pair the items of the sequences `got` and `expected` by position."""
    if not is_sequence(got):
        raise path.create_type_mismatch(got, "a sequence", describe(expected))
    if len(got) != len(expected):
        raise path.create_mismatch(
            "has the wrong length", f"{len(got)} items", f"{len(expected)} items"
        )
    return list(zip(range(len(got)), got, expected, strict=True))


def _compare_exactly(got: Any, expected: Any, path: AnswerPath) -> None:
    got, expected = (v[()] if isinstance(v, np.ndarray) else v for v in (got, expected))
    if kind_of(got) != kind_of(expected):
        raise path.create_type_mismatch(got, kind_of(expected), describe(expected))
    equal = expected == got
    if not (got is expected or (isinstance(equal, bool | np.bool_) and equal)):
        raise path.create_mismatch("has the wrong value", describe(got), describe(expected))


def _compare_numbers(
    got: FloatArray, expected: FloatArray, rtol: float, atol: float, path: AnswerPath
) -> None:
    with np.errstate(invalid="ignore", over="ignore"):
        is_close = np.abs(got - expected) <= atol + rtol * np.abs(expected)
    is_close &= np.isfinite(expected)
    if is_close.all():
        return
    is_wrong = ~(is_close | (got == expected) | (np.isnan(got) & np.isnan(expected)))
    if not is_wrong.any():
        return
    first = np.unravel_index(np.argmax(is_wrong), is_wrong.shape)
    if got.ndim == 0:
        problem = "is NaN" if np.isnan(got) else "is infinite" if np.isinf(got) else ""
        raise path.create_mismatch(
            problem or "has the wrong value", *_describe_difference(got, expected)
        )
    if np.isnan(got[is_wrong]).any():
        problem = "is all NaN" if np.isnan(got).all() else "holds NaN where a number is due"
    elif np.isinf(got[is_wrong]).any():
        problem = "holds an infinity where another value is due"
    else:
        problem = "has wrong values"
    got_text, expected_text = _describe_difference(got[first], expected[first])
    index = [int(i) for i in first]
    count = f"{is_wrong.sum()} of {is_wrong.size}"
    raise path.create_mismatch(
        problem,
        f"{describe_array(got)}; {count} wrong, first {index} = {got_text}",
        f"{describe_array(expected)}; {index} = {expected_text}",
    )


def _describe_difference(got: Any, expected: Any) -> tuple[str, str]:
    """Render the unequal numbers `got` and `expected` with enough digits to distinguish them."""
    short = describe(got), describe(expected)
    return short if short[0] != short[1] else (repr(float(got)), repr(float(expected)))
