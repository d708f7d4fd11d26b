"""Write the handout's 4,000 independent draws from the exact posterior, by rejection sampling."""

from pathlib import Path

import numpy as np
import pandas as pd
from bioassay import log_importance_weights, sample_prior
from scipy import special

DATA = Path(__file__).parents[2] / "assignments" / "bioassay" / "data"


def posterior_draws(data: pd.DataFrame, size: int, rng: np.random.Generator) -> pd.DataFrame:
    # No curve fits better than each group's own death rate, so that bounds the likelihood.
    rate = data["y"] / data["n"]
    bound = np.sum(special.xlogy(data["y"], rate) + special.xlogy(data["n"] - data["y"], 1 - rate))
    alpha, beta = sample_prior(20 * size, rng)
    kept = np.log(rng.random(len(alpha))) < log_importance_weights(alpha, beta, data) - bound
    return pd.DataFrame({"alpha": alpha[kept], "beta": beta[kept]}).sample(size, random_state=rng)


if __name__ == "__main__":
    draws = posterior_draws(pd.read_csv(DATA / "bioassay.csv"), 4000, np.random.default_rng(1986))
    draws.to_csv(DATA / "bioassay_posterior.csv", index=False, float_format="%.6f")
