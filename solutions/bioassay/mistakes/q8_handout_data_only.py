"""Does your estimate use the table that it is given, or always the handout's?"""


def estimate_posterior_mean(data, n_draws, rng):
    return posterior_mean(*sample_prior(n_draws, rng), pd.read_csv("data/bioassay.csv"))
