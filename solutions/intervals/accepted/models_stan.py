"""Model-written. Every model in Stan, with the priors' parameters passed as data."""

from pathlib import Path

from cmdstanpy import CmdStanModel

GOALS = """
data { int N; array[N] int y; real a, b; }
parameters { real<lower=0> lam; }
model {
  lam ~ gamma(a, b);
  y ~ poisson(lam);
}
"""
IQ = """
data { int N; vector[N] y; real mu0, kappa0, a, b; }
parameters { real mu; real<lower=0> sigma; }
model {
  sigma ~ gamma(a, b);
  mu ~ normal(mu0, sigma / sqrt(kappa0));
  y ~ normal(mu, sigma);
}
"""
IQ_LAPLACE = IQ.replace("y ~ normal", "y ~ double_exponential")


def run_stan(model, rng):
    source, data = model
    Path("model.stan").write_text(source, encoding="utf-8")
    program = CmdStanModel(stan_file="model.stan")
    return program.sample(data, iter_sampling=2000, seed=int(rng.integers(2**31)))


def goals_model(y, a, b):
    return GOALS, {"N": len(y), "y": y, "a": a, "b": b}


def sample_goals(y, a, b, rng):
    return run_stan(goals_model(y, a, b), rng)


def iq_model(y, mu0, kappa0, a, b):
    return IQ, {"N": len(y), "y": y, "mu0": mu0, "kappa0": kappa0, "a": a, "b": b}


def sample_iq(y, mu0, kappa0, a, b, rng):
    return run_stan(iq_model(y, mu0, kappa0, a, b), rng)


def iq_laplace_model(y, mu0, kappa0, a, b):
    return IQ_LAPLACE, iq_model(y, mu0, kappa0, a, b)[1]


def sample_iq_laplace(y, mu0, kappa0, a, b, rng):
    return run_stan(iq_laplace_model(y, mu0, kappa0, a, b), rng)
