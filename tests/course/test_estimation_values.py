"""Test the estimation reference against known values, on the stand-in and the real data."""

import numpy as np
import pandas as pd
import pytest
from references import ROOT, find_real_data, load_module, run_reference_script
from scipy import optimize, stats

from fairmark import Grid

SOLUTIONS_DIRECTORY = ROOT / "solutions/estimation"
STAND_IN_DIRECTORY = ROOT / "assignments/estimation/data"
MLE = (2.565098, -0.1024293, 0.3270364)
SLOPE_HDI = (-0.10450, -0.10036)
DELTA_HDI = (-0.02713, 0.13922)
COUNTS = (7, 75, 3, 79)


@pytest.fixture(scope="module")
def reference():
    return load_module(SOLUTIONS_DIRECTORY / "estimation.py")


@pytest.fixture(
    scope="module", params=[STAND_IN_DIRECTORY.joinpath, find_real_data], ids=["stand-in", "real"]
)
def find_data_file(request):
    return request.param


@pytest.fixture(scope="module")
def prices(reference, find_data_file):
    avocado = reference.prepare_avocado(pd.read_csv(find_data_file("avocado.csv")))
    return np.log(avocado["total_volume_sold"].to_numpy()), avocado["average_price"].to_numpy()


def test_rows_and_estimates(reference, prices):
    assert len(prices[0]) == 18_249
    for estimate in [reference.fit_mle(*prices), reference.flat_prior_mode(*prices)]:
        assert estimate == pytest.approx(MLE, rel=5e-7)


def test_slope_posterior_by_quadrature(reference, prices):
    model, x_mean = np.vectorize(reference.price_model(*prices)), prices[0].mean()
    steps = np.linspace(-5.5, 5.5, 19)
    # The price at the mean x replaces the intercept, so that a small grid is sufficient.
    grid = Grid(
        lambda level, slope, sigma: model(level - slope * x_mean, slope, sigma),
        level=prices[1].mean() + 0.0024 * steps,
        slope=MLE[1] + 0.00106 * steps,
        sigma=MLE[2] + 0.0017 * steps,
    )
    mean, sd = grid.mean("slope"), grid.sd("slope")
    assert (mean, sd) == pytest.approx((-0.102429, 0.001056), abs=6e-7)
    assert stats.norm.interval(0.95, mean, sd) == pytest.approx(SLOPE_HDI, abs=6e-6)
    correlation = -x_mean * sd / np.hypot(grid.sd("level"), x_mean * sd)
    assert correlation == pytest.approx(-0.98, abs=5e-3)


def test_slope_draws(reference, prices):
    draws = reference.sample_price(*prices, np.random.default_rng(4))
    assert draws["slope"].size == 8000
    assert min(map(reference.array_stats.ess, draws.values())) > 1500
    slope = reference.summarize(draws).loc["slope"]
    assert list(slope) == pytest.approx([-0.102429, *SLOPE_HDI], abs=4e-4)
    assert reference.q2g_choice == "negative"


def test_counts(reference, find_data_file):
    assert reference.kof_counts(pd.read_csv(find_data_file("king_of_france.csv"))) == COUNTS


def test_delta_posterior_by_quadrature(reference):
    model, step = np.vectorize(reference.kof_model(*COUNTS)), 1e-4
    rates = np.arange(step / 2, 1, step)
    theta0_density, theta1_density = np.exp(model(rates, 0.05)), np.exp(model(0.1, rates))
    mass = np.correlate(
        theta0_density / theta0_density.sum(), theta1_density / theta1_density.sum(), "full"
    )
    delta = step * np.arange(1 - len(rates), len(rates))
    mean = mass @ delta
    assert (mean, np.sqrt(mass @ (delta - mean) ** 2)) == pytest.approx(
        (0.054513, 0.042025), abs=1e-6
    )

    def compute_interval(lower_tail):
        return np.interp([lower_tail, lower_tail + 0.95], np.cumsum(mass), delta + step / 2)

    def compute_density_difference(lower_tail):
        return np.subtract(*np.interp(compute_interval(lower_tail), delta, mass))

    assert compute_interval(0.025) == pytest.approx((-0.02557, 0.14089), abs=1e-5)
    assert compute_interval(
        optimize.brentq(compute_density_difference, 0.01, 0.04)
    ) == pytest.approx(DELTA_HDI, abs=2e-5)


def test_delta_draws(reference):
    draws = reference.sample_kof(*COUNTS, np.random.default_rng(4))
    delta = reference.summarize(draws).loc["delta"]
    assert list(delta) == pytest.approx([0.054513, *DELTA_HDI], abs=0.015)
    assert reference.q3c_choice == "includes zero"


def test_stand_in_data_matches_generator_output(tmp_path):
    load_module(SOLUTIONS_DIRECTORY / "make_data.py").write_stand_ins(tmp_path)
    for name in ["avocado.csv", "king_of_france.csv"]:
        pd.testing.assert_frame_equal(
            pd.read_csv(tmp_path / name), pd.read_csv(STAND_IN_DIRECTORY / name)
        )


def test_script_produces_handout_results_and_plots(monkeypatch, capsys):
    assert len(run_reference_script("estimation", monkeypatch)) == 2
    output = capsys.readouterr().out
    for result in ["18,249 rows", "2.565098", "-0.102429", "0.327036", str(COUNTS), "hdi_low"]:
        assert result in output
