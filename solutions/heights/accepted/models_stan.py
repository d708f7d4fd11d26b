"""Model-written. The handout's Stan templates, filled in and compiled at the top level."""

from pathlib import Path

from cmdstanpy import CmdStanModel

HEIGHT = """
data {
  int<lower=1> N;
  vector[N] height;
}
parameters {
  real location;
  real<lower=0> scale;
}
model {
  location ~ normal(183, 120);
  scale ~ normal(0, 20);  // the bound above makes this a half-normal
  height ~ normal(location, scale);
}
"""
WEIGHT = """
data {
  int<lower=1> N;
  vector[N] height;
  vector[N] z;  // standardised weight
}
parameters {
  real location;
  real weight_coeff;
  real<lower=0> scale;
}
model {
  location ~ normal(183, 120);
  weight_coeff ~ normal(7, 10);
  scale ~ normal(0, 20);
  height ~ normal(location + weight_coeff * z, scale);
}
"""
Path("height.stan").write_text(HEIGHT, encoding="utf-8")
Path("weight.stan").write_text(WEIGHT, encoding="utf-8")
height_program = CmdStanModel(stan_file="height.stan")
weight_program = CmdStanModel(stan_file="weight.stan")


def height_model(heights):
    return HEIGHT, {"N": len(heights), "height": heights}


def sample_heights(heights, rng):
    _, data = height_model(heights)
    return height_program.sample(data, seed=int(rng.integers(2**31)))


def weight_model(heights, weights):
    z = (weights - weights.mean()) / weights.std(ddof=1)
    return WEIGHT, {"N": len(heights), "height": heights, "z": z}


def sample_weight_model(heights, weights, rng):
    _, data = weight_model(heights, weights)
    return weight_program.sample(data, seed=int(rng.integers(2**31))).draws_pd()
