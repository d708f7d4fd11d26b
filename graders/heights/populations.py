"""Random samples of people, and random draws, for the hidden checks."""

import numpy as np
from random_data import build_seeded_strategy


def generate_measurements(rng, size):
    """Return the heights and weights of `size` adults from a random population."""
    weights = rng.uniform(45, 65) + rng.uniform(5, 10) * rng.standard_normal(size).clip(-2.5, 2.5)
    heights = rng.uniform(150, 175) + rng.uniform(0.5, 1) * (weights - 55) + rng.normal(0, 5, size)
    return heights.round(1), weights.round(1)


def generate_unconverged_draws(rng, heights, shape):
    """Return skewed chains of `shape` that disagree, located near `heights`.

    A median, a single chain or a least-squares fit then gives a different answer from their mean.
    """

    def generate_chains(center, spread):
        return center + spread * (rng.exponential(size=shape) + rng.uniform(-2, 0, (shape[0], 1)))

    return {
        "location": generate_chains(np.median(heights) + rng.choice([-5, 5]), 2.5),
        "weight_coeff": generate_chains(rng.uniform(3, 9), 2),
        "scale": generate_chains(6, 1),
    }


def generate_small_sample(rng):
    """Return heights and weights, few enough that the divisors n and n - 1 are distinguishable."""
    return generate_measurements(rng, rng.integers(5, 26))


def generate_sample_and_draws(rng):
    """Return the heights and weights of a small sample, and unconverged draws for them."""
    heights, weights = generate_small_sample(rng)
    return heights, weights, generate_unconverged_draws(rng, heights, (rng.integers(2, 5), 50))


small_samples = build_seeded_strategy(generate_small_sample)
samples_with_draws = build_seeded_strategy(generate_sample_and_draws)
