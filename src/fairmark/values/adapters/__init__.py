"""Converts other libraries' figures, models and fits to values that the codec can encode.

Every returned value passes through here, so objects are recognised by the names of their classes:
that needs no import, and one cache lookup after the first time. Each adapter is imported on first
use, so that importing this package imports neither NumPy nor Matplotlib.
"""

import re
import sys
from collections.abc import Mapping
from functools import cache
from typing import Any, Literal

_Category = Literal[
    "figure", "sequence", "array", "pymc_model", "pymc_trace", "xarray_fit", "cmdstan_fit"
]

# The category of each (package, class name), and of its subclasses.
_CATEGORIES: dict[tuple[str, str], _Category] = {
    ("matplotlib", "FigureBase"): "figure",
    ("matplotlib", "_AxesBase"): "figure",
    ("seaborn", "_BaseGrid"): "figure",
    ("builtins", "tuple"): "sequence",
    ("builtins", "list"): "sequence",
    ("numpy", "ndarray"): "array",
    ("pandas", "Series"): "array",
    ("pymc", "Model"): "pymc_model",
    ("pymc", "MultiTrace"): "pymc_trace",
    ("arviz", "InferenceData"): "xarray_fit",
    ("xarray", "DataTree"): "xarray_fit",
    ("xarray", "Dataset"): "xarray_fit",
    ("cmdstanpy", "CmdStanMCMC"): "cmdstan_fit",
}
_STAN_BLOCK = re.compile(r"\b(parameters|model)\s*\{")


def adapt_value(value: Any, *, picture: bool = False) -> object:
    """Convert `value` if it is a figure, a model or a fit, and otherwise return it unchanged.

    A figure becomes a `Drawing`, which includes a small PNG if `picture` is true. A model becomes
    its log density function, and a fit becomes a dict of draws.
    """
    match _classify_type(type(value)):  # type: ignore[arg-type]
        case None:
            return value
        case "sequence" if _is_stan_pair(value):
            from fairmark.values.adapters.models import compile_stan_density

            return compile_stan_density(*value)
        case "pymc_model":
            from fairmark.values.adapters.models import compile_pymc_density

            return compile_pymc_density(value)
        case "pymc_trace":
            from fairmark.values.adapters.fits import read_multitrace_draws

            return read_multitrace_draws(value)
        case "xarray_fit":
            from fairmark.values.adapters.fits import read_xarray_draws

            return read_xarray_draws(value)
        case "cmdstan_fit":
            from fairmark.values.adapters.fits import read_cmdstan_draws

            return read_cmdstan_draws(value)
    if (figure := find_figure(value)) is None:
        return value
    from fairmark.values.adapters.figures import read_figure

    drawing = read_figure(figure, include_png=picture)
    close_figures()
    return drawing


def find_figure(value: Any, max_depth: int = 3) -> Any:
    """Return the Figure, Axes or seaborn grid that `value` is or starts with, or else None.

    The first item of a container, as in `(fig, ax)`, is searched down to `max_depth` levels.
    """
    category = _classify_type(type(value))  # type: ignore[arg-type]
    if category == "figure":
        return value
    if max_depth and category == "sequence" and value:
        return find_figure(value[0], max_depth - 1)
    if max_depth and category == "array" and value.dtype.kind == "O" and value.size:
        return find_figure(value.__array__().flat[0], max_depth - 1)
    return None


def close_figures() -> None:
    """Close pyplot's open figures, so that the next call does not draw on top of one."""
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")


@cache
def _classify_type(cls: type) -> _Category | None:
    keys = ((str(base.__module__).partition(".")[0], base.__name__) for base in cls.__mro__)
    return next((_CATEGORIES[key] for key in keys if key in _CATEGORIES), None)


def _is_stan_pair(value: Any) -> bool:
    """Return whether the sequence `value` is a Stan program's source and its data."""
    is_pair = len(value) == 2 and isinstance(value[0], str) and isinstance(value[1], Mapping)
    return is_pair and bool(_STAN_BLOCK.search(value[0]))
