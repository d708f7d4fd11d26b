"""Tests a sampler against the answer's own model, for follow-through credit.

A PyMC or Stan sampler cannot run on the reference's model, which it receives only as a function.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

import numpy as np

from fairmark.assertions.arrays import FloatArray, as_array
from fairmark.assertions.mismatch import Mismatch
from fairmark.assertions.targets import MIN_REFERENCE_DRAWS

PROPOSAL_COUNT = 5000
_DEGREES_OF_FREEDOM = 3  # tails heavy enough to cover the mass that a wrong sampler missed

_own_model_enabled: ContextVar[bool] = ContextVar("own_model", default=False)


@contextmanager
def use_own_model() -> Iterator[None]:
    """Make `assert_draws` in the block use its `model` argument as the target, if it has one."""
    token = _own_model_enabled.set(True)
    try:
        yield
    finally:
        _own_model_enabled.reset(token)


def is_own_model_enabled() -> bool:
    """Return whether the caller is inside `use_own_model`."""
    return _own_model_enabled.get()


def resample_model(
    model: Callable[..., object],
    names: Sequence[str],
    draws: Sequence[FloatArray],
    rng: np.random.Generator,
) -> dict[str, FloatArray]:
    """Return reference draws of the parameters `names` from the log density `model`.

    They are importance resampled, using `rng`, from a multivariate t that is fitted to the answer's
    `draws`. Raise a Mismatch if those are too far from the model for that to work.
    """
    from scipy.stats import multivariate_t

    mismatch = Mismatch("the draws do not follow the answer's own model")
    centre, sd = np.mean(draws, axis=1), np.std(draws, axis=1)
    if not sd.all():
        raise mismatch
    try:
        proposal = multivariate_t(shape=np.corrcoef(draws), df=_DEGREES_OF_FREEDOM)
    except np.linalg.LinAlgError:
        raise mismatch from None
    standardised = proposal.rvs(PROPOSAL_COUNT, rng).reshape(PROPOSAL_COUNT, -1)
    points = centre + sd * standardised
    densities = [model(**dict(zip(names, point, strict=True))) for point in points.tolist()]
    log_weights = as_array(densities, (PROPOSAL_COUNT,)) - proposal.logpdf(standardised)
    if not np.isfinite(log_weights.max()):
        raise mismatch
    cumulative = np.cumsum(weights := np.exp(log_weights - log_weights.max()))
    ess = int(cumulative[-1] ** 2 / (weights @ weights))
    if ess < MIN_REFERENCE_DRAWS:
        raise mismatch
    indices = np.searchsorted(cumulative, cumulative[-1] * (np.arange(ess) + rng.random()) / ess)
    return dict(zip(names, points[indices].T, strict=True))
