"""Model-written. Every model in Stan, each written to a temporary folder to be compiled."""

import tempfile
from pathlib import Path

from cmdstanpy import CmdStanModel

REGRESSION = """
data { int N; vector[N] x, y; }
parameters { real intercept, slope; real<lower=0> sigma; }
model {
  PRIORS
  y ~ normal(intercept + slope * x, sigma);
}
"""
PRIORS = """
  intercept ~ student_t(1, 0, 10);
  slope ~ student_t(1, 0, 10);
  sigma ~ normal(0, 5);
"""
KING_OF_FRANCE = """
data { int k0, n0, k1, n1; }
parameters { real<lower=0, upper=1> theta0, theta1; }
model {
  target += binomial_lpmf(k0 | n0, theta0) + binomial_lpmf(k1 | n1, theta1);
}
generated quantities { real delta = theta0 - theta1; }
"""


def compiled(source):
    file = Path(tempfile.mkdtemp(), "model.stan")
    file.write_text(source, encoding="utf-8")
    return CmdStanModel(stan_file=file)


def run_stan(model, rng):
    source, data = model
    seed = int(rng.integers(2**31))
    return compiled(source).sample(data, chains=4, iter_warmup=1000, iter_sampling=2000, seed=seed)


def price_model(x, y):
    return REGRESSION.replace("PRIORS", PRIORS), {"N": len(x), "x": x, "y": y}


def sample_price(x, y, rng):
    return run_stan(price_model(x, y), rng)


def flat_price_model(x, y):
    return REGRESSION.replace("PRIORS", ""), {"N": len(x), "x": x, "y": y}


def flat_prior_mode(x, y):
    source, data = flat_price_model(x, y)
    fit = compiled(source).optimize(data, inits=0, algorithm="lbfgs", tol_rel_grad=1e3)
    mode = fit.stan_variables()
    return mode["intercept"], mode["slope"], mode["sigma"]


def kof_model(k0, n0, k1, n1):
    return KING_OF_FRANCE, {"k0": k0, "n0": n0, "k1": k1, "n1": n1}


def sample_kof(k0, n0, k1, n1, rng):
    return run_stan(kof_model(k0, n0, k1, n1), rng)
