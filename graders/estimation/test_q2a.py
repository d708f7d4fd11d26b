"""q2a. Preparing the data."""

import numpy as np
import pandas as pd
from answers import select_columns

from fairmark import as_array, assert_close, check

SUBTOTAL_COLUMNS = ["4046", "4225", "4770", "Total Bags", "Small Bags", "Large Bags", "XLarge Bags"]


def make_raw_table(price, volume):
    """Return a table of `price` and `volume` with all the columns of the real file.

    Code written for either the stand-in or the real file then runs on it.
    """
    row = np.arange(len(price))
    return pd.DataFrame(
        {
            "Unnamed: 0": row % 52,
            "Date": "2015-12-27",
            "AveragePrice": price,
            "Total Volume": volume,
        }
        | dict.fromkeys(SUBTOTAL_COLUMNS, volume / 5)
        | {"type": np.where(row % 2, "organic", "conventional"), "year": 2015 + row % 4}
        | {"region": np.where(row % 3, "Albany", "TotalUS")}
    )


def assert_prepared(answer, price, volume):
    """Assert that the table `answer` contains `price` and `volume`, in any row order."""
    rows = select_columns(answer, "average_price", "total_volume_sold")
    assert_close(len(rows), len(price), name="the number of rows")
    got = as_array(rows, name="the table")
    got, order = got[np.lexsort(got.T)], np.lexsort([price, volume])  # rows may come in any order
    assert_close(got[:, 1], volume[order], name="total_volume_sold")
    assert_close(got[:, 0], price[order], name="average_price")


@check(points=1)
def test_example(student):
    """prepare_avocado renames the two columns and keeps their values"""
    price, volume = np.array([1.33, 1.85, 0.93]), np.array([950.25, 6400.5, 118000.0])
    assert_prepared(student.prepare_avocado(make_raw_table(price, volume)), price, volume)


@check(points=1, hidden=True)
def test_fresh(student, rng):
    """prepare_avocado keeps every row of another table, even one that repeats"""
    price = rng.uniform(0.44, 3.25, 300).round(2)
    volume = rng.permutation(np.geomspace(rng.uniform(60, 90), rng.uniform(4e7, 7e7), 300)).round(2)
    rows = [*range(300), 0]
    raw = make_raw_table(price, volume).iloc[rows].reset_index(drop=True)
    assert_prepared(student.prepare_avocado(raw), price[rows], volume[rows])
