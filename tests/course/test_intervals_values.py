"""Test the intervals reference against values that were computed independently."""

import numpy as np
import pytest
from references import ROOT, load_module, run_reference_script
from scipy import integrate, optimize, stats

from fairmark import assert_estimate, assert_rate

GOALS = np.array([4, 7, 3, 2, 3])
IQ_ARGUMENTS = (np.array([70, 85, 111, 111, 115, 120, 123]), 100, 1, 15, 1)
KAPPA0S = np.array([1, 5, 10, 25])
COVERAGE = {0: [0.9602, 0.9836, 0.9944, 0.9998], 1: [0.9502, 0.7937, 0.3481, 0.00001]}
# By function name suffix: mu's mean and sd, sigma's mean and sd, P(mu > 100).
IQ_POSTERIORS = {
    "": (104.375, 6.086, 16.965, 2.919, 0.77175),
    "_laplace": (110.015, 5.954, 14.886, 3.149, 0.94007),
}


@pytest.fixture(scope="module")
def reference():
    return load_module(ROOT / "solutions/intervals/intervals.py")


@pytest.fixture
def rng():
    return np.random.default_rng(4)


def test_interval_lengths(reference):
    lengths = reference.interval_lengths(np.array([1, 10, 25]), 10)
    assert lengths == pytest.approx([1.1819, 0.8765, 0.6626], abs=5e-5)


@pytest.mark.parametrize("mu", COVERAGE)
def test_exact_interval_coverage(reference, mu):
    def solve_sample_mean(endpoint_index, kappa0):
        def compute_offset(mean):
            return reference.credible_interval(np.full(10, mean), kappa0)[endpoint_index] - mu

        return optimize.brentq(compute_offset, -20, 20)

    cdf = stats.norm(mu, 10**-0.5).cdf
    exact = [cdf(solve_sample_mean(0, k)) - cdf(solve_sample_mean(1, k)) for k in KAPPA0S]
    assert exact == pytest.approx(COVERAGE[mu], abs=6e-5)
    assert reference.q1e_choice[f"mu={mu}"] == ("over" if exact[-1] > 0.95 else "under")


@pytest.mark.parametrize("mu", COVERAGE)
def test_simulated_coverage(reference, mu, rng):
    assert_rate(
        lambda rng: reference.coverage(mu, KAPPA0S, 10, 4000, rng), COVERAGE[mu], n=4000, rng=rng
    )


def test_goals_posterior(reference):
    posterior = reference.gamma_poisson_posterior(GOALS, 1, 0.25)
    assert posterior == pytest.approx((20, 5.25, 3.80952), abs=5e-6)


def test_goals_model_implies_the_predictive_moments(reference):
    model = reference.goals_model(GOALS, 1, 0.25)
    mass, first_moment, second_moment = (
        integrate.quad(lambda lam, k: lam**k * np.exp(model(lam=lam)), 0, 40, args=(k,))[0]
        for k in range(3)
    )
    mean = first_moment / mass
    assert (mean, mean + second_moment / mass - mean**2) == pytest.approx(
        (3.80952, 4.53515), abs=5e-6
    )


def test_predicted_goals(reference, rng):
    def estimate_moments(rng):
        rates = reference.sample_goals(GOALS, 1, 0.25, rng)["lam"].ravel()
        goals = reference.predict_goals(rates, rng)
        return goals.mean(), goals.var()

    assert_estimate(estimate_moments, [3.80952, 4.53515], se=[0.03, 0.09], rng=rng)


@pytest.mark.parametrize("suffix", IQ_POSTERIORS)
def test_iq_posterior_by_quadrature(reference, suffix):
    model = np.vectorize(getattr(reference, f"iq{suffix}_model")(*IQ_ARGUMENTS))
    # Simpson's rule is accurate here because every kink, at a score, is on an even point.
    mu, sigma = np.linspace(40, 170, 521), np.linspace(3, 45, 43)
    density = np.exp(model(mu=mu[:, None], sigma=sigma))
    mu_marginal, sigma_marginal = (
        integrate.trapezoid(density, sigma),
        integrate.simpson(density.T, x=mu),
    )

    def compute_moments(marginal, axis, integral):
        mass, first_moment, second_moment = (integral(marginal * axis**k, x=axis) for k in range(3))
        return first_moment / mass, np.sqrt(second_moment / mass - (first_moment / mass) ** 2)

    *moments, probability_above = IQ_POSTERIORS[suffix]
    assert compute_moments(mu_marginal, mu, integrate.simpson) == pytest.approx(
        moments[:2], abs=6e-4
    )
    assert compute_moments(sigma_marginal, sigma, integrate.trapezoid) == pytest.approx(
        moments[2:], abs=6e-4
    )
    probability = integrate.simpson(mu_marginal[mu >= 100], dx=1) / integrate.simpson(
        mu_marginal, dx=1
    )
    assert probability == pytest.approx(probability_above, abs=6e-6)


@pytest.mark.parametrize("suffix", IQ_POSTERIORS)
def test_iq_effective_sample_size_exceeds_minimum(reference, suffix, rng):
    draws = getattr(reference, f"sample_iq{suffix}")(*IQ_ARGUMENTS, rng)
    assert min(map(reference.array_stats.ess, draws.values())) > 1500
    probability_above = reference.prob_greater(draws["mu"].ravel(), 100)
    assert probability_above == pytest.approx(IQ_POSTERIORS[suffix][-1], abs=0.04)


def test_handout_worked_examples(reference):
    interval = reference.credible_interval(np.array([0.5, 1.5, 1, 2]), 5)
    assert interval == pytest.approx((-0.0978, 1.2089), abs=5e-5)
    goals = reference.goals_model(GOALS, 1, 0.25)
    differences = [goals(lam=4) - goals(lam=3)]
    for build_model in [reference.iq_model, reference.iq_laplace_model]:
        for model in [build_model(*IQ_ARGUMENTS), build_model(IQ_ARGUMENTS[0], 95, 4, 30, 2)]:
            differences.append(model(mu=110, sigma=15) - model(mu=100, sigma=20))
    handout = (ROOT / "assignments/intervals/README.md").read_text(encoding="utf-8")
    assert [value for value in differences if f"{value:.4f}" not in handout] == []


def test_script_produces_handout_results_and_plots(monkeypatch, capsys):
    assert len(run_reference_script("intervals", monkeypatch)) == 4
    output = capsys.readouterr().out
    for result in ["0.6626", "Gamma(20, 5.25), mean 3.8095", "next game", "P(mu > 100) = 0.9"]:
        assert result in output
