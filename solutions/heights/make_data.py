"""Write the simulated stand-in for Howell1.csv.

The adults share the real census's sufficient statistics, so both models have the same posterior on
either file. Their tails are then bent until both absolute errors agree as well.
"""

import csv
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import optimize, stats

TARGET = Path(__file__).parents[2] / "assignments" / "heights" / "data" / "Howell1.csv"

WOMEN, MEN, AGED_18, CHILDREN = 187, 165, 6, 192
HEIGHT_MEAN, HEIGHT_SD = 154.59709261, 7.74233214
WEIGHT_MEAN, WEIGHT_SD = 44.99048552, 6.45670811
CORRELATION = 0.75474788
LOCATION, WEIGHT_COEFF = 154.59724, 5.84436  # model 2's posterior means
CONSTANT_ERROR, REGRESSION_ERROR = 2259.43, 1390.15


def bent(values: np.ndarray, power: float) -> np.ndarray:
    """Standardised values, whose tails are heavier for a power above 1 and lighter below it."""
    return stats.zscore(np.sign(values) * np.abs(values) ** power, ddof=1)


def simulate_adults(rng: np.random.Generator) -> pd.DataFrame:
    male = rng.permutation([0] * WOMEN + [1] * MEN)
    stature, build = rng.normal(np.where(male, 1.0, -0.9)), rng.normal(size=len(male))

    def heights_and_weights(powers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        height, noise = bent(stature, powers[0]), bent(build, powers[1])
        noise = stats.zscore(noise - height * (noise @ height) / (height @ height), ddof=1)
        return height, CORRELATION * height + np.sqrt(1 - CORRELATION**2) * noise

    def error_gaps(powers: np.ndarray) -> np.ndarray:
        height, weight = heights_and_weights(powers)
        residuals = HEIGHT_MEAN + HEIGHT_SD * height - (LOCATION + WEIGHT_COEFF * weight)
        errors = np.abs([HEIGHT_SD * height, residuals]).sum(axis=1)
        return errors - [CONSTANT_ERROR, REGRESSION_ERROR]

    height, weight = heights_and_weights(optimize.fsolve(error_gaps, [1.0, 1.0]))
    older = 19 + np.floor(69 * rng.beta(1.1, 2.2, len(male) - AGED_18))
    return pd.DataFrame(
        {
            "height": HEIGHT_MEAN + HEIGHT_SD * height,
            "weight": WEIGHT_MEAN + WEIGHT_SD * weight,
            "age": np.append(older, [18] * AGED_18),
            "male": male,
        }
    )


def simulate_children(rng: np.random.Generator) -> pd.DataFrame:
    """Plausible growth, matched on nothing but the count: no question uses their measurements."""
    age = rng.integers(0, 18, CHILDREN)
    height = (60 + 13.5 * age**0.65) * rng.normal(1, 0.05, CHILDREN)
    weight = 15 * (height / 100) ** 2.3 * rng.normal(0.95, 0.08, CHILDREN)
    male = rng.integers(0, 2, CHILDREN)
    return pd.DataFrame({"height": height, "weight": weight, "age": age, "male": male})


if __name__ == "__main__":
    rng = np.random.default_rng(1969)
    census = pd.concat([simulate_adults(rng), simulate_children(rng)]).astype({"age": float})
    census = census.sample(frac=1, random_state=rng).round(6)
    census.to_csv(TARGET, sep=";", index=False, quoting=csv.QUOTE_NONNUMERIC)
