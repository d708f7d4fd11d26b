"""Converts an answer to a float array, or explains why it is not one."""

from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fairmark.assertions.answer_path import AnswerPath
from fairmark.assertions.describe import describe, is_pandas, kind_of
from fairmark.assertions.mismatch import Mismatch

FloatArray = NDArray[np.float64]
Shape = tuple[int | None, ...]

_PLAIN_NUMBER_TYPES = frozenset({float, int, np.float64, np.int64})
_MAX_NESTING = 8


def as_array(value: object, shape: Shape | None = None, *, name: str = "the answer") -> FloatArray:
    """Return `value` as a float array, or raise a Mismatch that says why it is not one.

    `shape` is the required shape: () for a single number, and None in it stands for any length.
    `name` is what messages call `value`. NaN and infinities are accepted.

    >>> as_array([1, 3], (None,), name="the weights")
    array([1., 3.])
    """
    return require_array(value, shape, AnswerPath(name))


def as_finite_array(value: object, shape: Shape | None, name: str) -> FloatArray:
    """Convert `value` as `as_array` does with `shape` and `name`, and reject NaN and infinities."""
    array = as_array(value, shape, name=name)
    if not np.isfinite(array).all():
        kind = "NaN" if np.isnan(array).any() else "an infinite value"
        raise Mismatch(f"{name} contains {kind}")
    return array


def describe_array(array: FloatArray) -> str:
    """Render `array` as a list if it is short, and otherwise with its shape."""
    return describe(array.tolist() if array.size <= 8 else array)


def require_array(value: object, shape: Shape | None, path: AnswerPath) -> FloatArray:
    """Return `value` as a float array of `shape`, or raise a Mismatch about `path`."""
    array = convert_numbers(value)
    if array is None:
        if type(value) is int:
            raise path.create_mismatch(
                "is too large a number", describe(value), _describe_shape(shape)
            )
        if shape != () and (is_sequence(value) or is_pandas(value, "DataFrame")):
            raise path.create_mismatch(
                _explain_non_numeric(value), describe(value), _describe_shape(shape)
            )
        raise path.create_type_mismatch(
            value, "a number" if shape == () else "numbers", _describe_shape(shape)
        )
    if shape is None or array.shape == shape:
        return array
    if array.ndim != len(shape):
        got, expected = _describe_dimensions(array.ndim), _describe_dimensions(len(shape))
        problem = f"has the wrong shape: it is {got}, not {expected}"
    elif all(expected in (None, got) for got, expected in zip(array.shape, shape, strict=True)):
        return array
    elif array.size == 0:
        problem = "is empty"
    else:
        problem = "has the wrong length" if array.ndim == 1 else "has the wrong shape"
    raise path.create_mismatch(
        problem, f"shape {array.shape}: {describe_array(array)}", _describe_shape(shape)
    )


def _describe_shape(shape: Shape | None) -> str:
    if not shape:
        return "numbers" if shape is None else "a single number"
    return f"numbers of shape {shape}".replace("None", "any")


def _describe_dimensions(count: int) -> str:
    names = ["a single number", "a flat sequence", "a two-dimensional array"]
    return names[count] if count < len(names) else "an array of three or more dimensions"


def _explain_non_numeric(value: Any) -> str:
    """Say why the container `value` is not a rectangular array of numbers."""
    for _ in range(_MAX_NESTING):
        items = value.to_numpy(dtype=object) if is_pandas(value, "DataFrame") else value
        non_numeric = (item for item in items if convert_numbers(item) is None)
        value = next(non_numeric, ...)
        if value is ...:
            return "is ragged: its parts differ in shape"
        if not is_sequence(value):
            return f"holds {kind_of(value)} where a number is due"
    return "is nested too deeply"


def is_sequence(value: object) -> bool:
    """Return whether `value` is a list, tuple, range, Series, Index or non-scalar array."""
    if isinstance(value, np.ndarray):
        return value.ndim > 0
    return isinstance(value, list | tuple | range) or is_pandas(value, "Series", "Index")


def convert_numbers(value: Any, depth: int = _MAX_NESTING) -> FloatArray | None:
    """Convert `value` to a float array, or return None if it is not real numbers.

    The numbers may be in any rectangular container that is nested at most `depth` levels deep.
    """
    try:
        if isinstance(value, Real):
            is_number = not isinstance(value, bool | np.timedelta64)
            return np.array(float(value)) if is_number else None
        if isinstance(value, np.ndarray) or is_pandas(value, "Series", "DataFrame", "Index"):
            array = np.asarray(value)
            if array.dtype.kind in "iuf":
                floats = array.astype(np.float64, copy=False)
                masked = type(value).__name__ == "MaskedArray"
                return np.where(value.mask, np.nan, floats) if masked else floats
            if array.size == 0:
                return np.empty(array.shape)
            return (
                convert_numbers(array.tolist(), depth - 1)
                if array.dtype == object and depth
                else None
            )
        if not isinstance(value, list | tuple | range) or depth == 0:
            return None
        if _PLAIN_NUMBER_TYPES.issuperset(map(type, value)):
            return np.array(value, dtype=np.float64)
    except OverflowError:
        return None
    parts: list[FloatArray] = []
    for item in value:
        part = convert_numbers(item, depth - 1)
        if part is None or (parts and part.shape != parts[0].shape) or part.ndim > _MAX_NESTING:
            return None
        parts.append(part)
    return np.array(parts)
