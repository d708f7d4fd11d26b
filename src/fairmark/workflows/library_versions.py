"""The library versions on which a result may depend."""

import sys
from importlib.metadata import PackageNotFoundError, version

_LIBRARIES = (
    *("fairmark", "numpy", "scipy", "pandas", "scikit-learn", "matplotlib", "seaborn"),
    *("hypothesis", "arviz-stats", "emcee", "pymc", "cmdstanpy"),
)


def get_library_versions() -> dict[str, str]:
    """Return the installed versions of Python and the libraries, by name."""
    versions = {"python": "{}.{}".format(*sys.version_info)}
    for name in _LIBRARIES:
        try:
            versions[name] = version(name)
        except PackageNotFoundError:
            versions[name] = "not installed"
    return versions
