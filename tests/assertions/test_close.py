import subprocess
import sys
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fairmark import Mismatch, as_array, assert_close
from fairmark.assertions.describe import MAX_LENGTH, describe

NAN, INF = float("nan"), float("inf")
SUMMARY = pd.DataFrame({"mean": [1.0, 2.0], "sd": [0.1, 0.2]}, index=["mu", "sigma"])
ROWS = pd.DataFrame({"x": [1.0, 2.0], "kind": ["a", "b"]})


class AlwaysEqual:
    def __eq__(self, other):
        return True

    def __float__(self):
        return 1.0

    def __repr__(self):
        raise RuntimeError


@pytest.mark.parametrize(
    ("got", "expected"),
    [
        (np.float32(0.1), 0.1),
        (np.array(3), 3.0),
        (Fraction(1, 3), 1 / 3),
        (0.1 + 0.2 - 0.3, 0),
        ([NAN, -INF, INF], np.array([NAN, -INF, INF])),
        (pd.Series([1, 2], index=[1, 0]), (1, 2)),
        (np.array([1, 2.0], dtype=object), pd.Series([1, 2], index=["a", "b"])),
        (pd.Series([1, 2], dtype="Int64"), [1, 2]),
        (pd.DataFrame([[1, 2], [3, 4]]), [[1, 2], [3, 4]]),
        ([np.array([0, 10]), [[4, 12], [12, 100]]], ((0, 10), np.array([[4, 12], [12, 100]]))),
        ({"a": 1, "extra": None}, {"a": 1}),
        (pd.Series({"No": 132, "Yes": 68}), {"Yes": 68, "No": 132}),
        (np.str_("2.35"), "2.35"),
        (pd.Series(["a", "b"], dtype="category"), np.array(["a", "b"])),
        (np.array([True, False]), [True, False]),
        (None, None),
        ([], np.array([])),
        (SUMMARY.assign(extra="x").reindex(["sigma", "lp__", "mu"]), SUMMARY),
        (ROWS.set_axis([7, 3])[["kind", "x"]], ROWS),
    ],
)
def test_equivalent_values_pass(got, expected):
    assert_close(got, expected)


@pytest.mark.parametrize(
    ("got", "expected", "message"),
    [
        (1e-12, 5e-9, "has the wrong value"),
        (1e-9, 0, "has the wrong value"),
        (None, 1, r"is None, not a number \(is a return missing"),
        (True, 1, "is True or False, not a number"),
        ([True, 2.0], [1, 2], "holds True or False"),
        (1, True, "is a number, not True or False"),
        ("1", 1, "is a string, not a number"),
        (np.array(["1", "2"]), [1, 2], "holds a string"),
        (2.35, "2.35", "is a number, not a string"),
        (1 + 0j, 1, "complex"),
        (10**400, 1, "too large"),
        (AlwaysEqual(), 1, "another kind of object"),
        (AlwaysEqual(), "a", "another kind of object"),
        ([], 1.0, "a flat sequence, not a single number"),
        ([1.0], 1.0, "a flat sequence, not a single number"),
        (np.ones((3, 1)), np.ones(3), "a two-dimensional array, not a flat sequence"),
        (1, [1, 1], "a single number, not a flat sequence"),
        ([1], [1, 1], "wrong length"),
        ([], [1], "is empty"),
        ([[1], [1, 2]], np.ones((2, 2)), "ragged"),
        ({1, 2}, [1, 2], "is a set"),
        ("ab", ["a", "b"], "is a string, not a sequence"),
        (NAN, 1, "is NaN"),
        (1, NAN, "wrong value"),
        (1e308, INF, "wrong value"),
        (-INF, INF, "is infinite"),
        ([NAN, NAN], [1, 2], "is all NaN"),
        ([1, NAN], [1, 2], "holds NaN"),
        (np.ma.array([1, 2], mask=[0, 1]), [1, 2], "holds NaN"),
        ({"b": 1}, {"a": 1}, "lacks a key"),
        ([1], {"a": 1}, "is a list, not a dict"),
        (SUMMARY.to_dict(), SUMMARY, "not a DataFrame"),
        (SUMMARY.reset_index(), SUMMARY, "lacks a row"),
        (SUMMARY[["mean", "mean", "sd"]], SUMMARY, "repeats a column"),
        (SUMMARY * 2, SUMMARY, r"2.0 at \['mu'\]\['mean'\]"),
        (ROWS[:1], ROWS, "wrong number of rows"),
        (ROWS.assign(kind="a"), ROWS, r"'a' at \['kind'\]\[1\]"),
        (pd.concat({"x": ROWS, "kind": ROWS}, axis=1), ROWS, "lacks a column"),
    ],
)
def test_a_mismatch_names_its_cause(got, expected, message):
    with pytest.raises(Mismatch, match=message):
        assert_close(got, expected)


def test_tolerances():
    assert_close(1.3544, 1.354, atol=5e-4)
    assert_close(101, 100, rtol=0.01)
    with pytest.raises(Mismatch):
        assert_close(0, 1e-20, atol=0)
    with pytest.raises(Mismatch, match=r"got: 1\.0000000001\nexpected: 1\.0"):
        assert_close(1.0000000001, 1, rtol=0)
    with pytest.raises(ValueError, match="zero or more"):
        assert_close(1, 1, rtol=NAN)


def test_as_array():
    assert as_array([[1, 2]], (None, 2)).tolist() == [[1.0, 2.0]]
    assert as_array(np.int8(3), ()).dtype == float
    with pytest.raises(Mismatch, match=r"(?s)the table has the wrong shape.*\(any, 3\)"):
        as_array([[1, 2]], (None, 3), name="the table")


def test_a_cyclic_list_is_rejected():
    cyclic = []
    cyclic += [cyclic] * 1000
    with pytest.raises(Mismatch, match="nested too deeply"):
        as_array(cyclic)


SCALARS = st.text("§¶", min_size=1) | st.integers() | st.floats() | st.none() | st.booleans()
INVALID_VALUES = st.recursive(
    SCALARS
    | st.binary()
    | st.builds(AlwaysEqual)
    | st.sampled_from([ROWS, SUMMARY, np.ones((2, 0))]),
    lambda part: (
        st.lists(part, max_size=3)
        | st.dictionaries(SCALARS, part, max_size=3)
        | st.lists(SCALARS, max_size=3).map(lambda items: pd.Series(items, items, dtype=object))
        | st.lists(SCALARS, max_size=3).map(np.array)
    ),
    max_leaves=6,
)


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(INVALID_VALUES)
def test_the_summary_of_an_invalid_value_reveals_no_data(invalid_value):
    assert len(describe(invalid_value)) <= MAX_LENGTH
    for expected in (7.25, [7.25, 1], "§§ ", {"§": 7.25}, (7.25, [1]), ROWS[::-1], SUMMARY + 1):
        with pytest.raises(Mismatch) as raised:
            assert_close(invalid_value, expected)
        assert not set(raised.value.summary) & set("§¶0123456789")


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (np.float64(1 / 3), "0.33333333"),
        ((np.int64(1),), "(1,)"),
        (np.eye(2), "array([[1.0, 0.0], [0.0, 1.0]])"),
        (np.zeros((4, 1000)), "array([0.0, 0.0, 0.0, 0.0, ...], shape=(4, 1000))"),
        (list(range(99)), "[0, 1, 2, 3, 4, 5, 6, 7, ... (99 in all)]"),
        (ROWS, "DataFrame({'x': [1.0, 2.0], 'kind': ['a', 'b']})"),
        (pd.concat([ROWS] * 50), "DataFrame(100 rows, columns=['x', 'kind'])"),
        ({"a": "\x1b[2J\n"}, r"{'a': '\x1b[2J\n'}"),
        (np.random.default_rng(), "rng"),
    ],
)
def test_describe(value, text):
    assert describe(value) == text


def test_comparing_imports_no_heavy_library():
    code = (
        "import sys, fairmark; fairmark.assert_close({1: [1]}, {1: [1]}); fairmark.assert_curve;"
        "assert not {'pandas', 'scipy', 'matplotlib'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
