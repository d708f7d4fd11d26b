"""Helpers that generate random data for hidden checks."""

import numpy as np
from hypothesis import strategies as st


def build_seeded_strategy(generate):
    """Return a Hypothesis strategy for `generate(rng)`, where `rng` has a drawn seed.

    This gives realistic samples, whereas Hypothesis's array strategies repeat a few extreme values.
    """
    return st.integers(0, 2**32 - 1).map(lambda seed: generate(np.random.default_rng(seed)))


def standardize_values(values):
    """Rescale `values` to mean 0 and sd 1 exactly, so that no sample has an extreme spread."""
    return (values - values.mean()) / values.std()
