"""Test the bioassay reference against values that were computed independently."""

import numpy as np
import pandas as pd
import pytest
from references import ROOT, find_real_data, load_module, run_reference_script
from scipy import stats

from fairmark import Grid, assert_sample

DATA_DIRECTORY = ROOT / "assignments/bioassay/data"
BIOASSAY = pd.DataFrame({"x": [-0.86, -0.30, -0.05, 0.73], "n": 5, "y": [0, 1, 3, 5]})
SIX_DRAWS = (
    np.array([1.896, -3.6, 0.374, 0.964, -3.123, -1.581]),
    np.array([24.76, 20.04, 6.15, 18.65, 8.16, 17.4]),
    BIOASSAY,
)


@pytest.fixture(scope="module")
def reference():
    return load_module("solutions/bioassay/bioassay.py")


@pytest.fixture(scope="module")
def log_posterior(reference):
    prior = stats.multivariate_normal(*reference.prior_parameters())

    def compute_log_density(alpha, beta):
        log_likelihood = reference.log_importance_weights(alpha, beta, BIOASSAY)
        return prior.logpdf(np.column_stack([alpha, beta])) + log_likelihood

    return compute_log_density


def test_released_table_matches_published_data():
    pd.testing.assert_frame_equal(pd.read_csv(DATA_DIRECTORY / "bioassay.csv"), BIOASSAY)


def test_prior(reference):
    mean, cov = reference.prior_parameters()
    np.testing.assert_allclose(mean, [0, 10])
    np.testing.assert_allclose(cov, [[4, 12], [12, 100]])


@pytest.mark.parametrize(
    ("name", "expected", "tolerance"),
    [
        ("log_importance_weights", [-8.95, -23.47, -6.02, -8.13, -16.61, -14.57], 5e-3),
        ("normalized_importance_weights", [0.045, 0, 0.852, 0.103, 0, 0], 5e-4),
        ("s_eff", 1.354, 5e-4),
        ("posterior_mean", (0.503, 8.275), 5e-4),
        ("posterior_mean_mcse", (0.3032, 4.4794), 5e-5),
    ],
)
def test_six_draw_example(reference, name, expected, tolerance):
    assert getattr(reference, name)(*SIX_DRAWS) == pytest.approx(expected, abs=tolerance)


def test_exact_posterior(log_posterior):
    axes = np.linspace(-5, 8, 651), np.linspace(-5, 55, 751)
    alpha, beta = np.meshgrid(*axes, indexing="ij")
    mass = np.exp(log_posterior(alpha.ravel(), beta.ravel())).reshape(alpha.shape)
    mass /= mass.sum()
    expected = [(0.9690, 0.9040, -0.4316, 2.5283), (10.5908, 4.6429, 4.1713, 19.1420)]
    for axis, marginal, values in zip(axes, [mass.sum(1), mass.sum(0)], expected, strict=True):
        mean = marginal @ axis
        sd = np.sqrt(marginal @ (axis - mean) ** 2)
        quantiles = np.interp([0.05, 0.95], np.cumsum(marginal) - marginal / 2, axis)
        assert [mean, sd] == pytest.approx(values[:2], abs=1e-4)
        assert quantiles == pytest.approx(values[2:], abs=2e-3)


def test_released_draws_follow_exact_posterior(log_posterior):
    exact = Grid(log_posterior, alpha=np.linspace(-5, 8, 101), beta=np.linspace(-5, 55, 101))
    draws = pd.read_csv(DATA_DIRECTORY / "bioassay_posterior.csv")
    assert_sample(lambda rng: draws, exact, size=4000)


def test_grader_importance_sampling_limit(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "graders")
    monkeypatch.syspath_prepend(ROOT / "graders/bioassay")
    exact_values = load_module("graders/bioassay/exact_values.py")
    mean, error = exact_values.compute_importance_sampling_limit(BIOASSAY)
    assert mean == pytest.approx([0.9690, 10.5908], abs=1e-4)
    assert error / np.sqrt(4000) == pytest.approx([0.0200, 0.106], rel=0.02)


def test_importance_sampling_with_4000_prior_draws(reference):
    rng = np.random.default_rng(1)
    runs = [(*reference.sample_prior(4000, rng), BIOASSAY) for _ in range(150)]
    effective_sizes = [reference.s_eff(*run) for run in runs]
    assert np.mean(effective_sizes) == pytest.approx(1144, abs=6)
    assert np.std(effective_sizes) == pytest.approx(22, rel=0.2)
    means = [reference.posterior_mean(*run) for run in runs]
    assert np.std(means, axis=0) == pytest.approx([0.0200, 0.106], rel=0.2)
    mcses = [reference.posterior_mean_mcse(*run) for run in runs]
    assert np.mean(mcses, axis=0) == pytest.approx([0.0267, 0.137], rel=0.01)


@pytest.mark.parametrize(
    ("name", "key", "value", "mcse", "reported"),
    [
        ("alpha", "mean", 0.98523, 0.01482, "1.0"),
        ("alpha", "q5", -0.46759, 0.02600, "-0.5"),
        ("alpha", "q95", 2.61020, 0.04206, "2.6"),
        ("beta", "mean", 10.59648, 0.07560, "10.6"),
        ("beta", "q5", 3.99140, 0.07043, "4.0"),
        ("beta", "q95", 19.34037, 0.24121, "19"),
    ],
)
def test_published_draw_summaries(reference, name, key, value, mcse, reported):
    summary = reference.summarize(
        pd.read_csv(find_real_data("bioassay_posterior.csv"))[name].to_numpy()
    )
    assert [summary[key], summary[f"mcse_{key}"]] == pytest.approx([value, mcse], abs=5e-6)
    assert reference.report(summary[key], summary[f"mcse_{key}"]) == reported


def test_report(reference):
    assert reference.report(2.345678, 0.0012) == "2.35"


def test_script_prints_results_quoted_in_model_answers(monkeypatch, capsys):
    (figure,) = run_reference_script("bioassay", monkeypatch)
    assert sum(bar.get_height() for bar in figure.axes[0].patches) == 4000
    lines = capsys.readouterr().out.splitlines()
    reported = [line.split(": ")[1] for line in lines if "MCSE" in line]
    assert reported == ["1.0", "-0.4", "2.6", "10.6", "4.2", "19", "1.0", "11"]
