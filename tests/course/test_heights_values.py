"""Test the heights reference against values that were computed independently."""

import numpy as np
import pandas as pd
import pytest
from references import ROOT, find_real_data, load_module, run_reference_script

from fairmark import Grid

STAND_IN_FILE = ROOT / "assignments/heights/data/Howell1.csv"

# Each parameter's posterior mean and sd.
CONSTANT = {"location": (154.597, 0.4144), "scale": (7.7684, 0.2944)}
REGRESSION = {
    "location": (154.597, 0.2722),
    "weight_coeff": (5.8444, 0.2725),
    "scale": (5.1041, 0.1938),
}


@pytest.fixture(scope="module")
def reference():
    return load_module("solutions/heights/heights.py")


@pytest.fixture(scope="module", params=["stand-in", "real"])
def census(request):
    return pd.read_csv(
        find_real_data("Howell1.csv") if request.param == "real" else STAND_IN_FILE, sep=";"
    )


@pytest.fixture(scope="module")
def measurements(reference, census):
    """The adults' heights and weights."""
    return reference.adults(census)[["height", "weight"]].to_numpy().T


def build_posterior_grid(model, expected):
    """Evaluate `model` on a grid around `expected`, which maps a parameter to (mean, sd)."""
    axes = {name: mean + sd * np.linspace(-6, 7, 27) for name, (mean, sd) in expected.items()}
    return Grid(model, **axes)


def assert_moments(posterior, expected):
    """Assert that each parameter of `posterior` has its (mean, sd) in `expected`."""
    for name, (mean, sd) in expected.items():
        assert posterior.mean(name) == pytest.approx(mean, abs=5e-4 if mean > 100 else 1e-4)
        assert posterior.sd(name) == pytest.approx(sd, abs=1e-4)


def make_draws_from_means(posterior):
    """Return a single draw at the mean of `posterior`."""
    return {name: np.array([[posterior.mean(name)]]) for name in posterior.axes}


def test_census(reference, census, measurements):
    assert list(census.columns) == ["height", "weight", "age", "male"]
    assert [len(census), len(measurements[0]), sum(census["age"] > 18)] == [544, 352, 346]
    mean, sd = reference.describe_heights(measurements[0])
    assert mean == pytest.approx(154.5971, abs=5e-5)
    assert [sd, measurements[1].std(ddof=1)] == pytest.approx([7.742332, 6.456708], abs=5e-7)


def test_constant_model(reference, measurements):
    posterior = build_posterior_grid(reference.height_model(measurements[0]), CONSTANT)
    assert_moments(posterior, CONSTANT)
    error = reference.constant_error(measurements[0], make_draws_from_means(posterior))
    assert error == pytest.approx(2259.43, abs=0.01)


def test_regression_model(reference, measurements):
    posterior = build_posterior_grid(reference.weight_model(*measurements), REGRESSION)
    assert_moments(posterior, REGRESSION)
    draws = make_draws_from_means(posterior)
    assert reference.regression_error(*measurements, draws) == pytest.approx(1390.15, abs=0.01)
    assert reference.cm_per_kg(measurements[1], draws) == pytest.approx(0.905, abs=5e-4)


def test_samplers_match_known_posteriors(reference, measurements):
    rng = np.random.default_rng(1)
    fits = (
        reference.sample_heights(measurements[0], rng),
        reference.sample_weight_model(*measurements, rng),
    )
    for draws, expected in zip(fits, [CONSTANT, REGRESSION], strict=True):
        summary = reference.fit_summary(draws)
        for name, (mean, sd) in expected.items():
            assert summary.loc[name, "mean"] == pytest.approx(mean, abs=0.1 * sd)
            assert summary.loc[name, "sd"] == pytest.approx(sd, rel=0.07)
            assert summary.loc[name, "n_eff"] > 1500


def test_supplied_sampler_solves_handout_example(reference):
    def compute_log_density(theta):
        return 3 * np.log(theta) + 7 * np.log(1 - theta) if 0 < theta < 1 else -np.inf

    draws = reference.run_sampler(compute_log_density, {"theta": 0.5}, np.random.default_rng(1))
    assert draws["theta"].mean() == pytest.approx(1 / 3, abs=0.01)


def test_public_check_targets_match_known_posteriors(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "graders")
    targets = load_module("graders/heights/known_posteriors.py")
    assert_moments(targets.build_constant_posterior(), CONSTANT)
    assert_moments(targets.build_regression_posterior(), REGRESSION)


def test_script_prints_results_quoted_in_model_answers(monkeypatch, capsys):
    (figure,) = run_reference_script("heights", monkeypatch)
    assert [axes.get_xlabel() for axes in figure.axes] == ["Height (cm)", "Weight (kg)"]
    output = capsys.readouterr().out
    for result in ["352 adults", "2259 cm", "1390 cm", "154 to 174 cm"]:
        assert result in output
