"""The handout's worked examples, and its data."""

from functools import cache

import numpy as np
import pandas as pd

HEIGHTS = np.array([150.0, 155.0, 163.0])
WEIGHTS = np.array([40.0, 45.0, 50.0])
DRAWS = {
    "location": np.array([[152.0, 153.0, 160.0], [156.0, 157.0, 164.0]]),
    "weight_coeff": np.array([[1.0, 2.0, 3.0], [3.0, 4.0, 11.0]]),
    "scale": np.array([[3.0, 4.0, 5.0], [4.0, 5.0, 6.0]]),
}


@cache
def read_census(data_dir):
    """Read the census from `data_dir`."""
    return pd.read_csv(data_dir / "Howell1.csv", sep=";")


@cache
def read_adult_measurements(data_dir):
    """Return the adults' heights and weights from the census in `data_dir`."""
    people = read_census(data_dir).query("age > 17.99")
    return people["height"].to_numpy(), people["weight"].to_numpy()
