"""Model-written. Every model in PyMC, sampled by its own NUTS with the default number of cores."""

import numpy as np
import pymc as pm


def run_nuts(model, rng):
    return pm.sample(2000, chains=4, model=model, random_seed=rng, progressbar=False)


def goals_model(y, a, b):
    with pm.Model() as model:
        lam = pm.Gamma("lam", alpha=a, beta=b)
        pm.Poisson("y", mu=lam, observed=y)
    return model


def sample_goals(y, a, b, rng):
    return run_nuts(goals_model(y, a, b), rng)


def iq_priors(mu0, kappa0, a, b):
    sigma = pm.Gamma("sigma", alpha=a, beta=b)
    return pm.Normal("mu", mu=mu0, sigma=sigma / np.sqrt(kappa0)), sigma


def iq_model(y, mu0, kappa0, a, b):
    with pm.Model() as model:
        mu, sigma = iq_priors(mu0, kappa0, a, b)
        pm.Normal("y", mu=mu, sigma=sigma, observed=y)
    return model


def sample_iq(y, mu0, kappa0, a, b, rng):
    return run_nuts(iq_model(y, mu0, kappa0, a, b), rng)


def iq_laplace_model(y, mu0, kappa0, a, b):
    with pm.Model() as model:
        mu, sigma = iq_priors(mu0, kappa0, a, b)
        pm.Laplace("y", mu=mu, b=sigma, observed=y)
    return model


def sample_iq_laplace(y, mu0, kappa0, a, b, rng):
    return run_nuts(iq_laplace_model(y, mu0, kappa0, a, b), rng)
