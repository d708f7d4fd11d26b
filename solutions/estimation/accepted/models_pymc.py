"""Model-written. The handout's PyMC template, filled in and sampled as the handout asks."""

import pymc as pm


def price_model(x, y):
    with pm.Model() as model:
        intercept = pm.StudentT("intercept", nu=1, mu=0, sigma=10)
        slope = pm.StudentT("slope", nu=1, mu=0, sigma=10)
        sigma = pm.HalfNormal("sigma", sigma=5)
        pm.Normal("price", mu=intercept + slope * x, sigma=sigma, observed=y)
    return model


def sample_price(x, y, rng):
    with price_model(x, y):
        return pm.sample(draws=2000, tune=1000, chains=4, random_seed=rng)


def flat_price_model(x, y):
    with pm.Model() as model:
        intercept, slope, sigma = pm.Flat("intercept"), pm.Flat("slope"), pm.HalfFlat("sigma")
        pm.Normal("price", mu=intercept + slope * x, sigma=sigma, observed=y)
    return model


def flat_prior_mode(x, y):
    with flat_price_model(x, y):
        mode = pm.find_MAP(tol=1e-12, progressbar=False)
    return mode["intercept"], mode["slope"], mode["sigma"]


def kof_model(k0, n0, k1, n1):
    with pm.Model() as model:
        theta0, theta1 = pm.Beta("theta0", 1, 1), pm.Beta("theta1", 1, 1)
        pm.Binomial("k0", n=n0, p=theta0, observed=k0)
        pm.Binomial("k1", n=n1, p=theta1, observed=k1)
        pm.Deterministic("delta", theta0 - theta1)
    return model


def sample_kof(k0, n0, k1, n1, rng):
    with kof_model(k0, n0, k1, n1):
        return pm.sample(draws=2000, tune=1000, chains=4, random_seed=rng)
