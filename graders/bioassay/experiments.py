"""Random experiments and draws for the hidden checks."""

import numpy as np
import pandas as pd
from random_data import build_seeded_strategy
from scipy import special


def generate_experiment(rng, alpha, beta, animal_count_range=(3, 12)):
    """Simulate 5 to 8 groups at log doses in [-1, 1], with coefficients `alpha` and `beta`.

    The group sizes are distinct values from `animal_count_range`.
    """
    group_count = rng.integers(5, 9)
    x = (np.linspace(-0.9, 0.9, group_count) + rng.uniform(-0.1, 0.1, group_count)).round(2)
    n = rng.choice(np.arange(*animal_count_range), group_count, replace=False)
    return pd.DataFrame({"x": x, "n": n, "y": rng.binomial(n, special.expit(alpha + beta * x))})


def generate_draws_and_data(rng):
    """Return (alpha, beta, data), with draws near the true coefficients.

    The logits stay within ±12, so the computation is numerically stable.
    """
    size, alpha, beta = rng.integers(10, 40), rng.uniform(-1.5, 1.5), rng.uniform(1, 6)
    return (
        alpha + rng.uniform(-1.5, 1.5, size),
        beta + rng.uniform(-3, 3, size),
        generate_experiment(rng, alpha, beta),
    )


def build_skewed_draws_strategy(min_size, max_size):
    """Return a strategy for `min_size` to `max_size` - 1 skewed draws.

    Their mean differs from their median, and their two tails have different MCSEs.
    """

    def generate_draws(rng):
        shape, size = rng.uniform(1.5, 4), rng.integers(min_size, max_size)
        return rng.uniform(-20, 5) + rng.uniform(2, 8) * rng.gamma(shape, size=size)

    return build_seeded_strategy(generate_draws)


draws_and_data = build_seeded_strategy(generate_draws_and_data)
