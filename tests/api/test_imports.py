"""The import graph of the package's root, `assertions` and `values`."""

from graphlib import TopologicalSorter

import grimp
import pytest


@pytest.fixture(scope="module")
def graph():
    """Every import statement, including those in functions and under TYPE_CHECKING."""
    return grimp.build_graph("fairmark", cache_dir=None)


def test_there_is_no_import_cycle(graph):
    modules = {"fairmark"} | graph.find_upstream_modules("fairmark")
    for package in ("fairmark.assertions", "fairmark.values"):
        modules |= {package} | graph.find_descendants(package)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in modules}
    assert modules <= set(TopologicalSorter(imports).static_order())  # or it raises CycleError


def test_assertions_import_nothing_from_the_sandbox(graph):
    assert not graph.chain_exists("fairmark.assertions", "fairmark.sandbox", as_packages=True)
