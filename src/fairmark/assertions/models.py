"""Compares a model's log density with the exact one at given points, up to a constant."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import SupportsFloat

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fairmark.assertions.arrays import FloatArray, as_array
from fairmark.assertions.describe import describe, kind_of
from fairmark.assertions.mismatch import Mismatch
from fairmark.model.execution_error import ExecutionError
from fairmark.values.adapters import adapt_value

Point = Mapping[str, ArrayLike]
LogDensity = Callable[..., SupportsFloat]
_ScalarPoint = Mapping[str, float]
_Model = Callable[..., object]

_ATOL = 1e-5
_RTOL = 1e-6  # of the change in log density; PyMC keeps some constants in single precision
_ROUNDING_RTOL = 1e-11  # of the log density itself, whose constant may be large


def assert_model(model: object, log_density: LogDensity, points: Sequence[Point]) -> None:
    """Assert that `model` equals `log_density`, up to a constant, at each of `points`.

    `model` is a function of the parameters as scalar keywords, a `pymc.Model`, or a pair of a Stan
    program and its data. `points` is a list of dicts, at least two of them inside the support.
    Where `log_density` is -inf, the model must be -inf too.

    >>> points = [{"mu": 0.0}, {"mu": 1.0}, {"mu": 2.5}]
    >>> assert_model(lambda mu: 7 - mu**2 / 2, lambda mu: -(mu**2) / 2, points)
    """
    scalar_points = [{name: np.asarray(v).item() for name, v in point.items()} for point in points]
    expected = np.array([_evaluate_expected(log_density, point) for point in scalar_points])
    if np.isfinite(expected).sum() < 2 or not (expected < np.inf).all():
        raise ValueError(
            "log_density must be finite at two or more points, and -inf at the rest, "
            f"not {describe(expected)}"
        )
    answer = adapt_value(model)
    if not callable(answer):
        expected_kind = "a function, a pymc.Model or a pair (stan_source, data)"
        raise Mismatch(f"the model is {kind_of(model)}, not {expected_kind}", got=describe(model))

    support_points: list[_ScalarPoint] = [
        point for point, value in zip(scalar_points, expected, strict=True) if value > -np.inf
    ]
    got = np.array([_evaluate_inside_support(answer, point) for point in support_points])
    expected = expected[expected > -np.inf]
    if _find_differences(got, expected).any():
        raise _explain_difference(answer, log_density, support_points, got, expected)
    for point in scalar_points:
        if point not in support_points:
            _assert_outside_support(answer, point)


def _evaluate_expected(log_density: LogDensity, point: _ScalarPoint) -> float:
    with np.errstate(all="ignore"):
        return float(log_density(**point))


def _evaluate_model(model: _Model, point: _ScalarPoint) -> float:
    return float(as_array(model(**point), (), name="the model's log density"))


def _evaluate_inside_support(model: _Model, point: _ScalarPoint) -> float:
    """Evaluate `model` at `point`, and raise a Mismatch unless the value is finite."""
    value = _evaluate_model(model, point)
    if math.isfinite(value):
        return value
    problem = "is NaN" if math.isnan(value) else f"is {value:+}"
    advice = ": is its support too narrow, or does a product underflow?" if value < 0 else ""
    raise Mismatch(
        f"the model's log density {problem} at a point inside the support{advice}",
        got=f"{value} at {_describe_point(point)}",
        expected="a finite number",
    )


def _assert_outside_support(model: _Model, point: _ScalarPoint) -> None:
    """Assert that `model` returns -inf at `point`."""
    advice = "outside the support, where it should be -inf: test the parameters first"
    try:
        value = _evaluate_model(model, point)
    except Mismatch:
        raise
    except Exception as error:
        if isinstance(error, ExecutionError) and error.cause != "raised":  # it hung or crashed
            raise
        got = f"{describe(error)} at {_describe_point(point)}"
        raise Mismatch(f"the model raises an error {advice}", got=got, expected="-inf") from error
    if value != -math.inf:
        problem = "NaN" if math.isnan(value) else "+inf" if math.isinf(value) else "finite"
        summary = f"the model's log density is {problem} {advice}"
        raise Mismatch(
            summary, got=f"{describe(value)} at {_describe_point(point)}", expected="-inf"
        )


def _find_differences(got: FloatArray, expected: FloatArray) -> NDArray[np.bool_]:
    """Flag where `got` and `expected` differ, both relative to the most probable point."""
    mode_index = expected.argmax()
    change = expected - expected[mode_index]
    # The answer's magnitude is capped, so that a huge constant cannot widen the tolerance.
    size = np.abs(expected) + min(abs(got[mode_index]), 1e7)
    with np.errstate(all="ignore"):
        error = np.abs(got - got[mode_index] - change)
    return np.asarray(~(error <= _ATOL + _RTOL * np.abs(change) + _ROUNDING_RTOL * size))


def _explain_difference(
    model: _Model,
    log_density: LogDensity,
    points: list[_ScalarPoint],
    got: FloatArray,
    expected: FloatArray,
) -> Mismatch:
    """Create the Mismatch for a `model` whose values `got` at `points` are not `expected`."""
    mode_index, wrong_index = int(expected.argmax()), int(_find_differences(got, expected).argmax())
    with np.errstate(all="ignore"):
        problem = _describe_common_error(points, got, expected) or _describe_dependence(
            model, log_density, points, mode_index
        )
        change = got[wrong_index] - got[mode_index]
    start, end = _describe_point(points[mode_index]), _describe_point(points[wrong_index])
    return Mismatch(
        f"the model's log density is wrong by more than a constant{problem}",
        got=f"it changes by {change:.8g} from {start} to {end}",
        expected=f"a change of {expected[wrong_index] - expected[mode_index]:.8g}",
    )


def _describe_common_error(
    points: list[_ScalarPoint], got: FloatArray, expected: FloatArray
) -> str:
    """Name the common error whose correction turns `got` into `expected`, or return ""."""
    if not np.ptp(got):
        return ": it does not depend on the parameters"
    corrections = {": it has the wrong sign": -got, ": it is a density, not its log": np.log(got)}
    for name in points[0]:
        logs = np.log([float(point[name]) for point in points])
        corrections[f": it has an extra term log({name}), such as a Jacobian"] = got - logs
        corrections[f": it has an extra term -log({name})"] = got + logs
    # With two points almost any correction could fit.
    matches = (
        description
        for description, corrected in corrections.items()
        if not _find_differences(corrected, expected).any()
    )
    return next(matches, "") if len(points) > 2 else ""


def _describe_dependence(
    model: _Model, log_density: LogDensity, points: list[_ScalarPoint], mode_index: int
) -> str:
    """Name the parameters that the error depends on, varying each from `points[mode_index]`."""
    names = list(points[mode_index])
    wrong_names = []
    for name in names:
        line = [
            {**points[mode_index], name: point[name]}
            for point in (points[mode_index], *points[:10])
        ]
        line = [point for point in line if math.isfinite(_evaluate_expected(log_density, point))]
        expected = np.array([_evaluate_expected(log_density, point) for point in line])
        got = np.array([_evaluate_model(model, point) for point in line])
        if _find_differences(got, expected).any():
            wrong_names.append(name)
    if len(names) == 1 or not wrong_names:
        return ""
    right_names = [name for name in names if name not in wrong_names]
    rest = f", but not on {' or '.join(right_names)}" if right_names else ""
    return f": the error depends on {' and '.join(wrong_names)}{rest}"


def _describe_point(point: _ScalarPoint) -> str:
    return "(" + ", ".join(f"{name}={describe(value)}" for name, value in point.items()) + ")"
