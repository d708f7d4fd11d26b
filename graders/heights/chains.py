"""Chains whose effective sample size is known."""

import numpy as np


def generate_ar1_chains(rng, shape, rho):
    """Return standard normal AR(1) chains of `shape` (chains, draws), with autocorrelation `rho`.

    Their effective sample size is size * (1 - rho) / (1 + rho). Only the phases of their spectrum
    are random, and the chain means have exactly their expected spread, so every standard estimator
    is close to that value for any seed.
    """
    chain_count, draw_count = shape
    frequencies = 2 * np.pi * np.fft.rfftfreq(draw_count)
    spectrum = (1 - rho**2) / (1 - 2 * rho * np.cos(frequencies) + rho**2)
    coefficients = np.sqrt(draw_count * spectrum) * np.exp(
        2j * np.pi * rng.random((chain_count, len(spectrum)))
    )
    offsets = rng.normal(size=chain_count)
    coefficients[:, 0] = (
        np.sqrt(draw_count * spectrum[0]) * (offsets - offsets.mean()) / offsets.std(ddof=1)
    )
    return np.fft.irfft(coefficients, draw_count)
