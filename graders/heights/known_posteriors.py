"""The two posteriors for the handout's data, from their moments, for the public checks."""

from functools import cache

import numpy as np
from posteriors import compute_normal_logpdf, make_axis
from scipy import stats

from fairmark import Grid


def compute_scale_logpdf(scale, mean, sd):
    """Return the marginal log density of `scale`: a skewed distribution with `mean` and `sd`."""
    return stats.pearson3.logpdf(scale, skew=0.19, loc=mean, scale=sd)


@cache
def build_constant_posterior():
    """Return model 1's posterior for the handout's data."""

    def compute_log_density(location, scale):
        conditional_log_density = compute_normal_logpdf(location, 154.5974, scale / np.sqrt(352))
        return compute_scale_logpdf(scale, 7.7684, 0.2944) + conditional_log_density

    return Grid(compute_log_density, location=make_axis(154.6, 2.5), scale=make_axis(7.9, 1.8))


@cache
def build_regression_posterior():
    """Return model 2's posterior for the handout's data."""

    def compute_log_density(location, weight_coeff, scale):
        # The prior on weight_coeff has the precision of 0.3 observations.
        return (
            compute_scale_logpdf(scale, 5.1041, 0.1938)
            + compute_normal_logpdf(location, 154.5972, scale / np.sqrt(352))
            + compute_normal_logpdf(weight_coeff, 5.8444, scale / np.sqrt(351.3))
        )

    return Grid(
        compute_log_density,
        location=make_axis(154.6, 1.6, 41),
        weight_coeff=make_axis(5.84, 1.6, 41),
        scale=make_axis(5.2, 1.2, 41),
    )
