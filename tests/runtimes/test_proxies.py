"""Values, callbacks and proxies cross the boundary of a real sandbox."""

from contextlib import closing
from textwrap import dedent

import numpy as np
import pandas as pd
import pytest

from fairmark.model.document import Cell
from fairmark.model.execution_error import ExecutionError
from fairmark.runtimes.loaded_program import Limits
from fairmark.runtimes.pool import RuntimePool
from fairmark.runtimes.program import Program
from fairmark.runtimes.session import Session
from fairmark.sandbox import confinement
from fairmark.values.drawing import Drawing

SOURCE = """
    import os
    import matplotlib.pyplot as plt
    import pandas

    calls = []

    def count_calls(): calls.append(1); return len(calls)
    def echo(value): return value
    def get_pid(): return os.getpid()
    def draw(rng): return rng.normal(size=2)
    def spawn(rng): return rng.spawn(1)[0].random()
    def apply(function, x): return function(x)
    def adder(a): return lambda b: a + b
    def count(n): yield from range(n)
    def overwrite(values): values[:] = 0
    def plot(): return plt.plot([1, 2])[0].axes

    class Counter:
        total = 0
        def add(self, x): self.total += x
        def __eq__(self, other): return True
"""


@pytest.fixture(scope="module")
def loaded_program():
    program = Program("work", (Cell("work.py", dedent(SOURCE)),))
    with (
        closing(RuntimePool(confined=not confinement.get_unsupported_reason())) as pool,
        pool.get_runtime().load_program(program, Limits(time=5, memory=512), seed=0) as loaded,
    ):
        yield loaded


@pytest.fixture
def lookup_name(loaded_program):
    with Session(loaded_program, time_limit=5) as session:
        yield session.lookup_name


@pytest.mark.parametrize(
    "value",
    [None, True, 3, -(10**30), 2.5, 1j, "σ", b"\0", (1, [2, {3}]), {(1, 2): {"a": None}}, ...],
)
def test_plain_values_round_trip_unchanged(lookup_name, value):
    echoed = lookup_name("echo")(value)
    assert (echoed, type(echoed)) == (value, type(value))


@pytest.mark.parametrize(
    "array",
    [np.eye(3)[::2].T, np.array(2), np.zeros((0, 3)), np.array(["a", "bc"]), np.array([1, None])],
)
def test_arrays_keep_shape_and_type(lookup_name, array):
    np.testing.assert_array_equal(lookup_name("echo")(array), array, strict=True)


def test_tables_keep_labels_and_types(lookup_name):
    table = pd.DataFrame({"a": [1, 2], "b": ["x", "y"], "c": [0.5, np.nan], "d": [True, False]})
    for value in (table, table.set_index("b"), table.set_index(["a", "b"]), table.iloc[1:]):
        pd.testing.assert_frame_equal(lookup_name("echo")(value), value)
    pd.testing.assert_series_equal(lookup_name("echo")(table["c"]), table["c"])


def test_a_call_gets_its_own_writable_copy(lookup_name):
    values = pd.Series([1.0, 2.0]).to_numpy()
    lookup_name("overwrite")(values)
    assert list(values) == [1, 2]


def test_a_generator_is_copied_and_then_reseeded(lookup_name):
    rng = np.random.default_rng(3)
    first, second = lookup_name("draw")(rng), lookup_name("draw")(rng)
    assert list(first) == list(np.random.default_rng(3).normal(size=2))
    assert list(first) != list(second)
    assert lookup_name("spawn")(rng) != lookup_name("spawn")(rng)


def test_callbacks_and_returned_functions_work_and_nest(lookup_name):
    add_two = lookup_name("adder")(2)
    assert add_two(b=1) == 3
    assert lookup_name("apply")(lambda x: add_two(x) * 10, 5) == 70
    assert lookup_name("apply")(add_two, 5) == 7
    assert lookup_name("apply")(np.sqrt, 9) == 3


def test_iterators_and_objects_stay_behind_a_proxy(lookup_name):
    assert list(lookup_name("count")(3)) == [0, 1, 2]
    counter = lookup_name("Counter")()
    counter.add(4)
    assert counter.total == 4
    assert counter != 4


def test_a_figure_is_returned_as_a_drawing(lookup_name):
    drawing = lookup_name("plot")()
    assert isinstance(drawing, Drawing)
    assert drawing.panels[0].marks[0].xy.tolist() == [[0, 1], [1, 2]]


def test_each_session_has_its_own_process(loaded_program):
    pids = set()
    for _ in range(2):
        with Session(loaded_program, time_limit=5) as session:
            pids.add(session.lookup_name("get_pid")())
    assert len(pids) == 2


def test_a_misspelt_name_gets_a_suggestion(lookup_name):
    with pytest.raises(ExecutionError, match="nearest name is `adder`"):
        lookup_name("addr")


def test_a_session_does_not_see_the_changes_of_an_earlier_session(loaded_program):
    for _ in range(2):
        with Session(loaded_program, time_limit=5) as session:
            assert session.lookup_name("count_calls")() == 1
            assert session.lookup_name("count_calls")() == 2
