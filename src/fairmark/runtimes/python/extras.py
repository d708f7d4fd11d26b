"""Libraries that a submission may use although this installation lacks them."""

import sys
from collections.abc import Collection
from importlib.util import find_spec
from pathlib import Path

from fairmark.values.adapters import cmdstan

# The extra of fairmark that installs each module.
EXTRAS = {
    "pymc": "pymc",
    "nutpie": "pymc",
    "pytensor": "pymc",
    "arviz": "pymc",
    "xarray": "pymc",
    "numba": "pymc",
    "cmdstanpy": "stan",
}


def find_missing_extra(module: str) -> str:
    """Return the extra that would install `module`, or "" if there is none or it is installed."""
    if module == cmdstan.MISSING_MODULE:
        return "" if cmdstan.find_home() else "stan"
    package = module.partition(".")[0]
    return EXTRAS[package] if package in EXTRAS and not find_spec(package) else ""


def explain_missing_module(module: str, requirements: Collection[str]) -> str:
    """Return what to install for `module`, if it is in `requirements` or in an extra; else ""."""
    package = module.partition(".")[0]
    if package.isidentifier() and package.lower() in requirements and not find_spec(package):
        return f"Not graded: install {package}, which the assignment needs."
    if not (extra := find_missing_extra(module)):
        return ""
    steps = [f'`pip install ".[{extra}]"` in fairmark\'s directory']
    if extra == "stan" and not cmdstan.find_home():
        prefix = Path(sys.prefix, "cmdstan")
        steps.append(f"`micromamba create -p {prefix} -c conda-forge cmdstan` for CmdStan itself")
    return (
        f"Not graded: this answer needs fairmark's [{extra}] extra, which is not installed. "
        f"Run {' and '.join(steps)}, then grade again."
    )
