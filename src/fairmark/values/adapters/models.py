"""Converts a PyMC model or a Stan program to a function from named scalars to a log density.

The density is in the natural parametrisation, with no Jacobian. Where a sampler would reject the
point, it is -inf.
"""

import math
import re
import subprocess
import tempfile
from collections.abc import Callable, Collection, Mapping
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from fairmark.values.adapters.cmdstan import import_cmdstanpy

_REJECTION_MESSAGE = re.compile("Bad or missing parameter values|Error during log_prob")
_PROGRAM_ERROR_MESSAGE = re.compile(
    r"out of range|\bsize\b|dimension|\brows\b|\bcolumns\b", re.IGNORECASE
)


class CompiledDensity(partial[float]):
    """The log density of a PyMC or Stan model.

    The type tells the grader process that no Python function can be substituted for this model.
    """


def compile_pymc_density(model: Any) -> Callable[..., float]:
    """Return the log density of the PyMC `model`, as a function of its free variables."""
    conditioning = import_module("pymc.model.transform.conditioning")
    # PyMC will not transform a model that has initial values, though the density needs none.
    initial_values = dict(model.rvs_to_initial_values)
    model.rvs_to_initial_values.update(dict.fromkeys(initial_values))
    try:
        untransformed = conditioning.remove_value_transforms(model)
    finally:
        model.rvs_to_initial_values.update(initial_values)
    # FAST_COMPILE evaluates in plain Python, so it needs no C compiler.
    logp = untransformed.compile_logp(mode="FAST_COMPILE", jacobian=False)
    variables = {
        strip_model_prefix(variable.name): variable for variable in untransformed.value_vars
    }

    def evaluate_log_density(**point: float) -> float:
        _check_parameter_names("PyMC model's free variables", variables, point)
        values = {
            variable.name: np.full((1,) * variable.ndim, point[name], variable.dtype)
            for name, variable in variables.items()
        }
        with np.errstate(all="ignore"):
            return _replace_nan(logp(values))

    return CompiledDensity(evaluate_log_density)


def compile_stan_density(source: str, data: Mapping[str, Any]) -> Callable[..., float]:
    """Compile the Stan program `source`, and return its log density given `data`."""
    cmdstanpy = import_cmdstanpy()
    # The returned closure refers to this object, so the directory exists as long as it does.
    temporary_directory = tempfile.TemporaryDirectory(prefix="stan-")
    Path(temporary_directory.name, "model.stan").write_text(source, encoding="utf-8")
    model = cmdstanpy.CmdStanModel(stan_file=Path(temporary_directory.name, "model.stan"))
    parameters = model.src_info()["parameters"]
    cmdstanpy.write_stan_json(str(Path(temporary_directory.name, "data.json")), data)
    # CmdStanModel.log_prob drops the message that tells a rejected point from a broken program.
    arguments = "log_prob constrained_params=point.json jacobian=0 data file=data.json"
    command = [model.exe_file, *arguments.split(), "output", "file=density.csv", "sig_figs=17"]

    def evaluate_log_density(**point: float) -> float:
        _check_parameter_names("Stan program's parameters", parameters, point)
        directory = Path(temporary_directory.name)
        cmdstanpy.write_stan_json(str(directory / "point.json"), point)
        process = subprocess.run(
            command, cwd=directory, capture_output=True, encoding="utf-8", check=False
        )
        if process.returncode == 0:
            last_row = (directory / "density.csv").read_text(encoding="utf-8").splitlines()[-1]
            return _replace_nan(last_row.partition(",")[0])
        message = process.stderr.strip()
        if _REJECTION_MESSAGE.search(message) and not _PROGRAM_ERROR_MESSAGE.search(message):
            return -math.inf
        raise ValueError(f"Stan stopped: {message}")

    return CompiledDensity(evaluate_log_density)


def strip_model_prefix(name: str) -> str:
    """Remove from a PyMC variable's `name` the prefix that a named model adds."""
    return name.rpartition("::")[2]


def _check_parameter_names(
    description: str, declared: Collection[str], expected: Collection[str]
) -> None:
    """Raise TypeError unless the `declared` names are the `expected` ones."""
    if set(declared) != set(expected):
        raise TypeError(f"the {description} are {sorted(declared)}, but must be {sorted(expected)}")


def _replace_nan(value: Any) -> float:
    """Convert `value` to a float, with -inf in place of NaN: a sampler rejects both."""
    return -math.inf if math.isnan(float(value)) else float(value)
