"""Write the simulated stand-ins in assignments/estimation/data/.

No row comes from the real files. The stand-ins share their sufficient statistics, so every
estimate and posterior in the assignment is the same for both.
"""

from pathlib import Path

import numpy as np
import pandas as pd

DATA = Path(__file__).parents[2] / "assignments" / "estimation" / "data"

# Of (log volume, price) in the real file; the covariance divides by n - 1.
MEAN = np.array([11.3162941554883, 1.40597840977588])
COVARIANCE = np.array(
    [[5.26029691045424, -0.53880841521124], [-0.53880841521124, 0.16214840834576]]
)
# Only for a lifelike picture. Type: rows, then (mean, sd) of log volume and of price.
TYPES = {
    "conventional": (9126, (13.14, 1.34), (1.16, 0.26)),
    "organic": (9123, (9.49, 1.44), (1.65, 0.36)),
}
# Condition: ("true" answers, all answers).
ANSWERS = {0: (7, 75), 1: (3, 79), 6: (27, 70), 9: (27, 84), 10: (48, 82)}


def with_moments(table: np.ndarray, mean: np.ndarray, covariance: np.ndarray) -> np.ndarray:
    """Shift and shear the columns so that they have exactly this mean and covariance."""
    centred = table - table.mean(axis=0)
    white = np.linalg.solve(np.linalg.cholesky(np.cov(centred.T)), centred.T)
    return mean + (np.linalg.cholesky(covariance) @ white).T


def in_cents(price: np.ndarray, x: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Round prices to cents, then move single ones by a cent to undo the harm to the moments."""
    features = np.column_stack([np.ones_like(x), (x - x.mean()) / x.std()])
    centre, spread = price.mean(), price.std()

    def moments(values: np.ndarray) -> np.ndarray:
        return np.column_stack([features * values[:, None], (values - centre) ** 2 / (2 * spread)])

    target, rounded = moments(price).sum(axis=0), price.round(2)
    for _ in range(500):
        moved = rounded + rng.choice([-0.01, 0.01], size=len(price))
        now = moments(rounded)
        error = now.sum(axis=0) - target
        best = np.argmin(np.linalg.norm(error + moments(moved) - now, axis=1))
        rounded[best] = moved[best]
    return rounded.round(2)


def avocado(rng: np.random.Generator) -> pd.DataFrame:
    groups = []
    for rows, (x_mean, x_sd), (price_mean, price_sd) in TYPES.values():
        x = rng.normal(size=rows)
        noise = -0.2 * x + 0.98 * rng.normal(size=rows)
        price = price_mean * np.exp(0.9 * price_sd / price_mean * noise)
        groups.append(np.column_stack([x_mean + x_sd * x, price]))
    x, price = with_moments(np.vstack(groups), MEAN, COVARIANCE).T
    return pd.DataFrame(
        {
            "AveragePrice": in_cents(price, x, rng),
            "Total Volume": np.exp(x).round(2),
            "type": np.repeat(list(TYPES), [len(group) for group in groups]),
        }
    )


def king_of_france(rng: np.random.Generator) -> pd.DataFrame:
    rows = [
        (f"Condition {condition}", "TRUE" if answer < k else "FALSE")
        for condition, (k, n) in ANSWERS.items()
        for answer in range(n)
    ]
    return pd.DataFrame(rows, columns=["condition", "response"]).sample(frac=1, random_state=rng)


def write_stand_ins(folder: Path) -> None:
    rng = np.random.default_rng(2018)
    avocado(rng).to_csv(folder / "avocado.csv", encoding="utf-8", lineterminator="\n")
    king_of_france(rng).to_csv(
        folder / "king_of_france.csv", index=False, encoding="utf-8", lineterminator="\n"
    )


if __name__ == "__main__":
    write_stand_ins(DATA)
