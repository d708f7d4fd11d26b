"""The libraries that the fork server imports ahead of the programs that use them."""

import io
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from importlib import import_module

# Only what the sources mention is imported, because a smaller process starts and forks faster.
PRELOADABLE_MODULES = (
    "pandas",
    "scipy.special",
    "scipy.linalg",
    "scipy.optimize",
    "scipy.integrate",
    "scipy.spatial",
    "scipy.stats",
    "matplotlib.pyplot",
    "matplotlib.figure",
    "seaborn",
    "sklearn.discriminant_analysis",
    "sklearn.linear_model",
    "sklearn.metrics",
    "sklearn.model_selection",
    "sklearn.neighbors",
    "sklearn.pipeline",
    "sklearn.preprocessing",
    "IPython.display",
    "emcee",
    "arviz_stats.base",
)


def find_libraries(sources: Iterable[str]) -> list[str]:
    """List the preloadable modules that `sources` mention."""
    words = {word for source in sources for word in re.findall(r"\w+", source)}
    return [module for module in PRELOADABLE_MODULES if words.issuperset(module.split("."))]


@cache
def preload_library(module: str) -> None:
    with suppress(ImportError):  # the program's own import reports it
        import_module(module)
        if module in _WARM_UPS:
            _WARM_UPS[module]()


def _warm_matplotlib() -> None:
    from matplotlib import pyplot

    from fairmark.values.adapters import adapt_value

    figure, axes = pyplot.subplots()
    axes.hist([0, 1, 1])
    axes.plot([0, 1], label="line")
    axes.set(xlabel=r"$\mu_0$", ylabel=r"$1/\sigma^2$", title="title")
    adapt_value(figure, picture=True)
    pyplot.close("all")


def _warm_pandas() -> None:
    import pandas

    repr(pandas.read_csv(io.StringIO("a,b\n1,x\n")))


def _warm_sklearn() -> None:
    from pandas import DataFrame
    from sklearn.neighbors import KNeighborsClassifier

    table = DataFrame({"x": [0.0, 1.0]})
    KNeighborsClassifier(1, algorithm="brute").fit(table, [0, 1]).predict(table)


# These libraries load more on first use, which every fork would otherwise repeat.
_WARM_UPS: dict[str, Callable[[], None]] = {
    "pandas": _warm_pandas,
    "matplotlib.pyplot": _warm_matplotlib,
    "sklearn.neighbors": _warm_sklearn,
}
