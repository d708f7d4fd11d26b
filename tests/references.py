"""The built-in course's reference solutions, loaded in this process."""

import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest

ROOT = Path(__file__).parents[1]


def load_module(path, run_name=None):
    """Run the file `path`, relative to `ROOT`, as `run_name`, and return its top-level names."""
    return SimpleNamespace(**runpy.run_path(str(ROOT / path), run_name=run_name))


def find_real_data(name):
    """Return the path of the real data set `name`, or skip the test: it is never committed."""
    path = ROOT.parent / "shared" / "data" / name
    if not path.exists():
        pytest.skip(f"there is no copy of the real {name}")
    return path


def run_reference_script(slug, monkeypatch):
    """Run the reference of `slug` as a script, and return the figures that it shows."""
    from matplotlib import pyplot

    figures = []
    pyplot.switch_backend("agg")
    pyplot.close("all")
    monkeypatch.setattr(
        pyplot, "show", lambda: figures.extend(map(pyplot.figure, pyplot.get_fignums()))
    )
    monkeypatch.chdir(ROOT / "assignments" / slug)
    load_module(f"solutions/{slug}/{slug}.py", run_name="__main__")
    pyplot.close("all")
    return figures
