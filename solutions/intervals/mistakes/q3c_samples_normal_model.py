"""These draws look like those of q3a. Which model do you hand to the sampler?"""


def sample_iq_laplace(y, mu0, kappa0, a, b, rng):
    return sample_iq(y, mu0, kappa0, a, b, rng)
