"""Model-written. Both models in PyMC, sampled by nutpie."""

import pymc as pm


def run_nutpie(model, rng):
    return pm.sample(1500, chains=4, model=model, nuts_sampler="nutpie", random_seed=rng)


def height_model(heights):
    with pm.Model() as model:
        location = pm.Normal("location", mu=183, sigma=120)
        scale = pm.HalfNormal("scale", sigma=20)
        pm.Normal("height", mu=location, sigma=scale, observed=heights)
    return model


def sample_heights(heights, rng):
    return run_nutpie(height_model(heights), rng)


def weight_model(heights, weights):
    z = (weights - weights.mean()) / weights.std(ddof=1)
    with pm.Model() as model:
        location = pm.Normal("location", mu=183, sigma=120)
        weight_coeff = pm.Normal("weight_coeff", mu=7, sigma=10)
        scale = pm.HalfNormal("scale", sigma=20)
        mean = pm.Deterministic("mean", location + weight_coeff * z)
        pm.Normal("height", mu=mean, sigma=scale, observed=heights)
    return model


def sample_weight_model(heights, weights, rng):
    return run_nutpie(weight_model(heights, weights), rng)
