"""Parse and compare a student's answer, accepting every form that the conventions allow."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from fairmark import Mismatch, as_array, describe, kind_of


def unpack_answer(answer, *names):
    """Return the sequence `answer` as a list with one item for each of `names`."""
    expected_form = f"({', '.join(names)})"
    if not (isinstance(answer, list | tuple | pd.Series) or np.ndim(answer) > 0):
        raise Mismatch(
            f"the answer is {kind_of(answer)}, not {expected_form}", got=describe(answer)
        )
    if len(answer) != len(names):
        raise Mismatch(f"the answer does not have the parts {expected_form}", got=describe(answer))
    return list(answer.to_numpy() if isinstance(answer, pd.DataFrame) else answer)


def get_entry(answer, key):
    """Return `answer[key]`, where `answer` is a mapping or a labelled Series."""
    if not isinstance(answer, Mapping | pd.Series):
        raise Mismatch(f"the answer is {kind_of(answer)}, not a dict", got=describe(answer))
    if key not in answer:
        raise Mismatch(f"the answer lacks the key {key!r}", got=describe(answer))
    return answer[key]


def assert_between(got, low, high, *, name="the answer"):
    """Assert that `got` is a number from `low` to `high`, with a relative tolerance of 1e-6."""
    number = float(as_array(got, (), name=name))
    if low - 1e-6 * abs(low) <= number <= high + 1e-6 * abs(high):
        return
    problem = "NaN" if np.isnan(number) else "too low" if number < low else "too high"
    expected = f"{low:.7g}" if low == high else f"between {low:.7g} and {high:.7g}"
    raise Mismatch(f"{name} is {problem}", got=describe(number), expected=expected)


def select_columns(answer, *columns):
    """Return `columns` of the DataFrame `answer`, in that order and with a default index."""
    if not isinstance(answer, pd.DataFrame):
        raise Mismatch(f"the answer is {kind_of(answer)}, not a DataFrame", got=describe(answer))
    for column in columns:
        if list(answer.columns).count(column) != 1:
            got = f"columns {describe(list(answer.columns))}"
            raise Mismatch(f"the table needs exactly one column {column!r}", got=got)
    return answer[list(columns)].reset_index(drop=True)


def parse_choice(answer, *options, name):
    """Return the one of `options` that `answer` equals, ignoring case and surrounding spaces.

    `name` identifies the answer in the feedback.
    """
    option = answer.strip().lower() if isinstance(answer, str) else None
    if option not in options:
        raise Mismatch(f"{name} must be {' or '.join(map(repr, options))}", got=describe(answer))
    return option
