"""Assertions on simulated rates and Monte Carlo estimates."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import rel_entr

from fairmark.assertions.arrays import FloatArray, as_finite_array
from fairmark.assertions.describe import describe, format_magnitude
from fairmark.assertions.mismatch import Mismatch
from fairmark.assertions.sequential import DEFAULT_BUDGET, Rejection, run_sequential_test
from fairmark.assertions.streams import create_run_generators
from fairmark.errors import GraderError

MAX_Z = 1e6  # keeps sums of squares finite
ROUNDING_TOLERANCE = 5e-5  # a proportion may be rounded to four decimals


@dataclass
class _ScoredEstimate:
    """The `values` that one run returned, and their z-scores."""

    values: FloatArray
    z: FloatArray


def assert_rate(
    run: Callable[[np.random.Generator], object],
    p: ArrayLike,
    *,
    n: int,
    counts: bool = False,
    whole: bool = False,
    name: str | Sequence[str] = "the rate",
    budget: float = DEFAULT_BUDGET,
    rng: np.random.Generator | None = None,
) -> None:
    """Assert that `run(rng)` is the proportion of successes in `n` trials of probability `p`.

    `p` may be an array, whose entries may depend on each other, and may be arbitrarily near 0 or 1.
    With `counts`, `run` returns counts instead of proportions. `whole` also requires whole numbers
    of successes, which a hard-coded 0.95 is not when `n` is 997. `name` is one name for messages,
    or one for each entry. An error of 8 standard errors, sqrt(p (1 - p) / n), is detected if 50
    successes and 50 failures are expected: choose `n` accordingly.

    `budget` is the maximum probability of failing a right answer. `rng` makes the assertion
    reproducible outside a grader. `run` is usually called once, and six times at most.

    >>> assert_rate(lambda rng: (rng.random(1000) < 0.3).mean(), 0.3, n=1000)
    """
    expected = np.asarray(p, dtype=float)
    if not (expected.size and np.all((expected >= 0) & (expected <= 1))):
        raise GraderError(f"p must be one or more probabilities from 0 to 1, not {describe(p)}")
    if not n >= 1:
        raise GraderError(f"n must be at least 1, not {n!r}")
    labels = _build_labels(name, expected.size)
    subject = name if isinstance(name, str) else "the result"
    unit = n if counts else 1

    def score_run(generator: np.random.Generator) -> _ScoredEstimate:
        values = as_finite_array(run(generator), expected.shape, subject)
        proportion = values / unit
        if np.any((proportion < -1e-9) | (proportion > 1 + 1e-9)):
            kind = "a count, from 0 to the number of trials" if counts else "a share, from 0 to 1"
            raise Mismatch(f"{subject} must be {kind}", got=_format_values(values))
        if whole and np.any(np.abs(proportion - np.round(proportion * n) / n) > ROUNDING_TOLERANCE):
            raise Mismatch(
                f"{subject} is not a whole number of successes out of the trials asked for",
                got=_format_values(values),
                expected=f"the outcome of {n:,} trials",
            )
        return _ScoredEstimate(
            values, _compute_binomial_z(proportion.clip(0, 1), expected, n).ravel()
        )

    if rejection := run_sequential_test(
        score_run, create_run_generators(rng), _estimate_shared_variance, budget
    ):
        raise _explain_rejection(
            rejection, labels, expected * unit, np.sqrt(expected * (1 - expected) / n) * unit
        )


def assert_estimate(
    run: Callable[[np.random.Generator], object],
    value: ArrayLike,
    *,
    se: ArrayLike,
    name: str | Sequence[str] = "the estimate",
    budget: float = DEFAULT_BUDGET,
    rng: np.random.Generator | None = None,
) -> None:
    """Assert that `run(rng)` is a Monte Carlo estimate of `value` with standard error `se`.

    `se` is the true error of the least precise method that should pass: derive or measure it, and
    never take it from the answer. `value` and `se` may be arrays, whose entries may depend on each
    other. `name` is one name for messages, or one for each entry. A bias of 6.5 `se` is detected.

    `budget` is the maximum probability of failing a right answer. `rng` makes the assertion
    reproducible outside a grader. `run` is usually called once, and six times at most.

    >>> assert_estimate(lambda rng: rng.exponential(size=400).mean(), 1, se=0.05)
    """
    expected, error = np.asarray(value, dtype=float), np.asarray(se, dtype=float)
    if error.shape not in ((), expected.shape):
        raise GraderError(f"se has shape {error.shape}, but value has shape {expected.shape}")
    if not (expected.size and np.isfinite(expected).all()):
        raise GraderError(f"value must be one or more finite numbers, not {describe(value)}")
    if not np.all(np.isfinite(error) & (error > 0)):
        raise GraderError(f"se must be positive and finite, not {describe(se)}")
    labels = _build_labels(name, expected.size)
    subject = name if isinstance(name, str) else "the result"

    def score_run(generator: np.random.Generator) -> _ScoredEstimate:
        values = as_finite_array(run(generator), expected.shape, subject)
        with np.errstate(over="ignore"):
            return _ScoredEstimate(
                values, np.ravel((values - expected) / error).clip(-MAX_Z, MAX_Z)
            )

    if rejection := run_sequential_test(
        score_run, create_run_generators(rng), _estimate_shared_variance, budget
    ):
        raise _explain_rejection(rejection, labels, expected, error)


def _compute_binomial_z(proportion: FloatArray, p: FloatArray, n: int) -> FloatArray:
    """Return the z-score of `proportion` successes in `n` trials of probability `p`.

    It is the signed root of the likelihood ratio, whose tail bound holds for every `n` and `p`.
    """
    divergence = rel_entr(proportion, p) + rel_entr(1 - proportion, 1 - p)
    size = np.sqrt(np.clip(2 * n * divergence, 0, MAX_Z**2))
    return np.asarray(np.sign(proportion - p) * size)


def bound_shared_variance(variance: FloatArray) -> FloatArray:
    """Bound the fraction of their variance that runs share, given the `variance` between them.

    Only randomness that shows as a difference between runs counts as independent. The constants
    keep false failures within budget whatever the true fraction, as a test confirms by quadrature.
    """
    return np.clip(1 - 1.3 * variance, 0.6, 1)


def _estimate_shared_variance(runs: Sequence[_ScoredEstimate]) -> FloatArray:
    return bound_shared_variance(np.var([run.z for run in runs], axis=0, ddof=1))


def _build_labels(name: str | Sequence[str], size: int) -> list[str]:
    """Return a label for each of `size` entries, from one `name` or a sequence of them."""
    if isinstance(name, str):
        return [name] if size == 1 else [f"{name} at index {i}" for i in range(size)]
    if len(name) != size:
        raise GraderError(f"name must be a string or {size} strings, not {name!r}")
    return list(name)


def _explain_rejection(
    rejection: Rejection[_ScoredEstimate], labels: list[str], expected: FloatArray, se: FloatArray
) -> Mismatch:
    """Create the Mismatch for `rejection`, about the entry in `labels` that is most wrong."""
    z = rejection.z
    bias, sd = z.mean(axis=0), z.std(axis=0, ddof=min(1, len(z) - 1))
    if rejection.biased.any():
        worst = int(np.argmax(np.abs(bias) * rejection.biased))
        direction = "high" if bias[worst] > 0 else "low"
        size = format_magnitude(abs(bias[worst]))
        summary = f"{labels[worst]} is {size} standard errors too {direction}"
        if other_count := int(rejection.biased.sum()) - 1:
            summary += f", and {other_count} more of the {len(labels)} values cannot be right"
    else:
        worst = int(np.argmax(sd * rejection.noisy))
        summary = (
            f"{labels[worst]} varies {format_magnitude(sd[worst])} times as much from run to "
            "run as it should: does it use all the simulations asked for?"
        )
    # The runs may share their randomness, so the errors do not shrink with their number.
    errors = np.maximum(sd, 1)
    return Mismatch(
        summary,
        got=_format_values(rejection.runs[0].values),
        expected=f"{_format_values(expected)}, with standard error {_format_values(se)}",
        fingerprint=dict(
            zip(labels, zip(bias.tolist(), errors.tolist(), strict=True), strict=True)
        ),
    )


def _format_values(values: FloatArray) -> str:
    format_float = "{:.5g}".format
    return np.array2string(
        np.asarray(values), threshold=30, separator=", ", formatter={"float_kind": format_float}
    )
