"""Reads PyMC, nutpie and CmdStanPy fits as dicts of arrays shaped (chains, draws, ...)."""

from collections.abc import Iterable
from math import prod
from typing import Any

import numpy as np

from fairmark.values.adapters.models import strip_model_prefix

_MAX_ELEMENTS = 50  # in one draw of a variable; larger ones, such as fitted values, are omitted


def read_xarray_draws(fit: Any) -> Any:
    """Read the draws of `fit`: an InferenceData, a DataTree, or the posterior of either.

    Return `fit` unchanged if it has no chain and draw dimensions.
    """
    posterior = fit["posterior"] if "posterior" in fit else fit  # noqa: SIM401
    if not {"chain", "draw"}.issubset(getattr(posterior, "dims", ())):
        return fit
    return _select_small_variables(
        (name, variable.transpose("chain", "draw", ...).to_numpy())
        for name, variable in posterior.data_vars.items()
        if {"chain", "draw"}.issubset(variable.dims)
    )


def read_multitrace_draws(trace: Any) -> dict[str, Any]:
    """Read the draws of `trace`, a PyMC MultiTrace."""
    return _select_small_variables(
        (name, np.stack(trace.get_values(name, combine=False, squeeze=False)))
        for name in trace.varnames
    )


def read_cmdstan_draws(fit: Any) -> dict[str, Any]:
    """Read the draws of `fit`, a CmdStanMCMC."""
    return _select_small_variables(
        (name, draws.reshape(fit.chains, -1, *draws.shape[1:]))
        for name, draws in fit.stan_variables().items()
    )


def _select_small_variables(variables: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """Return those (name, draws) pairs of `variables` whose draws have few elements."""
    return {
        strip_model_prefix(str(name)): draws
        for name, draws in variables
        if prod(draws.shape[2:]) <= _MAX_ELEMENTS
    }
