"""Assertions on independent draws and on MCMC draws."""

from collections.abc import Callable, Mapping, Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from fairmark.assertions.arrays import FloatArray
from fairmark.assertions.columns import read_columns
from fairmark.assertions.draws_feedback import DrawsFeedback
from fairmark.assertions.grid import Grid
from fairmark.assertions.mismatch import Mismatch
from fairmark.assertions.own_model import is_own_model_enabled, resample_model
from fairmark.assertions.sample import ScoredSample, estimate_shared_variance
from fairmark.assertions.sequential import DEFAULT_BUDGET, run_sequential_test
from fairmark.assertions.statistics import TestStatistic, build_statistics
from fairmark.assertions.streams import create_run_generators
from fairmark.assertions.targets import Distribution, MultivariateNormal, Target, build_target
from fairmark.errors import GraderError

TargetLike: TypeAlias = (
    Distribution | MultivariateNormal | Grid | ArrayLike | Mapping[str, Distribution | ArrayLike]
)


def assert_sample(
    run: Callable[[np.random.Generator], object],
    target: TargetLike,
    *,
    size: int,
    names: Sequence[str] | None = None,
    budget: float = DEFAULT_BUDGET,
    rng: np.random.Generator | None = None,
) -> None:
    """Assert that `run(rng)` gives exactly `size` independent draws from `target`, in any order.

    `target` is a frozen SciPy distribution (continuous, discrete or multivariate normal), a dict of
    independent ones, a `Grid`, or independent reference draws (an array or a dict of arrays,
    ideally 20 times `size` or more). `run` returns a flat array; for several parameters, a tuple of
    flat arrays, a table with a column each, or a dict. `names` names the parameters in messages and
    gives their order in a tuple.

    One prediction for each of some given parameter draws passes against the mixture over those
    draws. A shift of 6.5 / sqrt(size) sd is detected, as is a comparable error in spread, shape or
    dependence.

    `budget` is the maximum probability of failing a right answer. `rng` makes the assertion
    reproducible outside a grader. `run` is usually called once, and six times at most.

    >>> from scipy import stats
    >>> assert_sample(lambda rng: rng.gamma(2, size=1000), stats.gamma(2), size=1000)
    """
    if size < 1:
        raise GraderError(f"size must be at least 1, not {size!r}")
    tabulated, statistics = _prepare_target(target, names)

    def run_sampler(generator: np.random.Generator) -> list[FloatArray]:
        columns = read_columns(run(generator), tabulated.names, by_position=True)
        if (shape := columns[0].shape) != (size,):
            problem = "the wrong number of draws" if len(shape) == 1 else "no flat array of draws"
            raise Mismatch(
                f"the result holds {problem}", got=f"shape {shape}", expected=f"shape {(size,)}"
            )
        return columns

    _test_sampler(
        run_sampler, tabulated, statistics, ess=size, is_chain=False, budget=budget, rng=rng
    )


def assert_draws(
    run: Callable[[np.random.Generator], object],
    target: TargetLike,
    *,
    min_draws: int = 4000,
    min_ess: float = 1000,
    names: Sequence[str] | None = None,
    model: Callable[[], Callable[..., object]] | None = None,
    budget: float = DEFAULT_BUDGET,
    rng: np.random.Generator | None = None,
) -> None:
    """Assert that `run(rng)` gives draws from `target` with an effective size of `min_ess`.

    `target` is as for `assert_sample`. `run` returns a mapping from name to an array shaped
    (chains, draws) or (draws,), a DataFrame, or a PyMC or CmdStanPy fit; extra names are ignored.
    With `names`, or a target without names, it may return arrays by position.

    Any sampler passes, with its chains in any layout, if it gives at least `min_draws` draws in all
    and its true effective sample size is at least `min_ess`. More draws do not tighten the
    tolerance. A shift of 6.5 / sqrt(min_ess) sd is detected, as is a comparable error in spread,
    shape or dependence, and an effective size under a fifth of `min_ess`.

    `model` returns the answer's own log density, where an earlier question asked for it. It is
    called only for follow-through credit.

    `budget` is the maximum probability of failing a right answer. `rng` makes the assertion
    reproducible outside a grader. `run` is usually called once, and six times at most.

    >>> from scipy import stats
    >>> assert_draws(lambda rng: {"mu": rng.normal(size=(4, 1000))}, {"mu": stats.norm()})
    """
    if min_draws < 1:
        raise GraderError(f"min_draws must be at least 1, not {min_draws!r}")
    if not 1 <= min_ess < np.inf:
        raise GraderError(f"min_ess must be finite and at least 1, not {min_ess!r}")
    tabulated, statistics = _prepare_target(target, names)
    by_position = names is not None or not tabulated.named

    def run_sampler(generator: np.random.Generator) -> list[FloatArray]:
        columns = read_columns(run(generator), tabulated.names, by_position=by_position)
        first = columns[0]
        if first.squeeze().ndim > 2 or first.ndim == 0:
            raise Mismatch(
                "the draws of a parameter must be shaped (chains, draws) or (draws,)",
                got=f"shape {first.shape}",
            )
        if first.size < min_draws:
            raise Mismatch(
                f"there are too few draws: at least {min_draws:,} are needed", got=f"{first.size:,}"
            )
        return [column.ravel() for column in columns]

    if model and is_own_model_enabled():
        generator = next(create_run_generators(rng))
        reference = resample_model(model(), tabulated.names, run_sampler(generator), generator)
        tabulated, statistics = _prepare_target(reference, None)
    _test_sampler(
        run_sampler, tabulated, statistics, ess=min_ess, is_chain=True, budget=budget, rng=rng
    )


def _prepare_target(
    target: TargetLike, names: Sequence[str] | None
) -> tuple[Target, list[TestStatistic]]:
    """Tabulate `target` with its parameters in the order of `names`, and build its statistics."""
    if isinstance(names, str):
        names = [names]
    if isinstance(target, Grid):
        return target.prepare_target(names)
    tabulated = build_target(target, names)
    return tabulated, build_statistics(tabulated)


def _test_sampler(
    run_sampler: Callable[[np.random.Generator], list[FloatArray]],
    target: Target,
    statistics: list[TestStatistic],
    *,
    ess: float,
    is_chain: bool,
    budget: float,
    rng: np.random.Generator | None,
) -> None:
    """Raise a Mismatch if the sequential test rejects the draws of `run_sampler`."""

    def score_run(generator: np.random.Generator) -> ScoredSample:
        return ScoredSample(run_sampler(generator), target, statistics, ess=ess, ordered=is_chain)

    if rejection := run_sequential_test(
        score_run, create_run_generators(rng), estimate_shared_variance, budget
    ):
        raise DrawsFeedback(
            rejection, target, statistics, ess=ess, is_chain=is_chain
        ).create_mismatch()
