"""Test the mcmc_classifiers reference against values that were computed independently."""

import math

import numpy as np
import pandas as pd
import pytest
from references import ROOT, load_module
from scipy import sparse, special
from scipy.sparse.linalg import spsolve

SOLUTIONS_DIRECTORY = ROOT / "solutions/mcmc_classifiers"
DATA_DIRECTORY = ROOT / "assignments/mcmc_classifiers/data"
BOOTH_COUNTS = np.array([8, 9, 10])

# x, lam_max, P(m), mean and sd of lam. Beyond 60,000 an unbounded posterior has negligible mass.
TOLL_POSTERIORS = [
    (2, 60_000, [0.5826, 0.2809, 0.1365], 826.1, 480.0),
    (4, 60_000, [0.6030, 0.2714, 0.1256], 1655.8, 763.0),
    (6, 60_000, [0.6531, 0.2449, 0.1020], 3125.3, 1331.2),
    (8, 10_000, [0.7910, 0.1608, 0.0483], 6731.5, 2034.3),
]


@pytest.fixture(scope="module")
def reference():
    return load_module(SOLUTIONS_DIRECTORY / "mcmc_classifiers.py")


@pytest.fixture(
    scope="module",
    params=[DATA_DIRECTORY, ROOT.parent / "shared/data"],
    ids=["released", "independent"],
)
def data_dir(request):
    if not request.param.is_dir():
        pytest.skip("there is no independent copy of the data")
    return request.param


def compute_grid_posterior(reference, x, lam_max, spacing):
    """Return a grid of lam with `spacing` up to `lam_max`, and the mass of (lam, m) given `x`."""
    lam = np.arange(spacing / 2, lam_max, spacing)
    density = np.array(
        [
            [reference.M_PRIOR[m] * reference.toll_likelihood(x, v, m) for m in BOOTH_COUNTS]
            for v in lam
        ]
    )
    return lam, density / density.sum()


def test_discrete_posterior(reference):
    posterior = reference.discrete_posterior(np.array([0.25, 0.5, 0.75]), np.full(3, 1 / 3), 10, 4)
    assert posterior == pytest.approx([0.397492, 0.558342, 0.044166], abs=5e-7)


@pytest.mark.parametrize(("x", "lam_max", "m_probabilities", "mean", "sd"), TOLL_POSTERIORS)
def test_toll_posterior(reference, x, lam_max, m_probabilities, mean, sd):
    lam, mass = compute_grid_posterior(reference, x, lam_max, spacing=10)
    assert mass.sum(axis=0) == pytest.approx(m_probabilities, abs=5e-5)
    assert mass.sum(axis=1) @ lam == pytest.approx(mean, abs=0.05)
    assert np.sqrt(np.cov(lam, aweights=mass.sum(axis=1), ddof=0)) == pytest.approx(sd, abs=0.05)

    log_density = [
        [reference.toll_log_posterior(v, m, x, lam_max) for m in BOOTH_COUNTS] for v in lam[:99]
    ]
    assert np.ptp(log_density - np.log(mass[:99])) < 1e-9


@pytest.mark.parametrize(("x", "lam_max", "m_probabilities", "mean", "sd"), TOLL_POSTERIORS)
def test_sampler_matches_posterior(reference, x, lam_max, m_probabilities, mean, sd):
    lam, m = reference.toll_mcmc(x, 60_000, 5, 2000, min(lam_max, 20_000), np.random.default_rng(x))
    assert reference.marginal_m(m) == pytest.approx(m_probabilities, abs=0.025)
    assert [lam.mean(), lam.std()] == pytest.approx([mean, sd], abs=0.12 * sd)


def test_unbounded_posterior_is_improper_when_all_booths_are_busy(reference):
    assert reference.toll_likelihood(8, 1e9, 8) == 1


def test_missing_hastings_factor_biases_m_more_than_lam():
    namespace = {"__name__": "mistake"}
    for name in ["mcmc_classifiers.py", "mistakes/q2c_no_hastings_factor.py"]:
        exec((SOLUTIONS_DIRECTORY / name).read_text(encoding="utf-8"), namespace)
    lam, m = namespace["toll_mcmc"](2, 100_000, 1, 1000, 10_000, np.random.default_rng(1))
    assert np.mean(m == 9) == pytest.approx(0.439, abs=0.008)
    assert lam.mean() == pytest.approx(826.1, abs=25)


@pytest.mark.parametrize(("x", "expected_ess"), [(2, 116), (4, 37), (6, 7)])
def test_small_steps_give_low_effective_sample_size(reference, x, expected_ess):
    """Compute the bulk ESS of five million steps from the chain's Poisson equation on a grid."""
    lam, mass = compute_grid_posterior(reference, x, 10_000, spacing=4)
    # Five jumps with the variance of Uniform(-10, 10).
    jump_probabilities = np.array([77, 72, 62, 72, 77]) / 360
    jumps = sparse.diags_array(
        list(jump_probabilities), offsets=range(-2, 3), shape=(len(lam), len(lam))
    )
    m_proposal = np.array([[0, 1, 0], [0.5, 0, 0.5], [0, 1, 0]])
    proposed = sparse.diags_array(mass.ravel()) @ sparse.kron(jumps, m_proposal)
    flow = proposed.minimum(proposed.T)
    laplacian = (sparse.diags_array(flow.sum(axis=1)) - flow).tocsc()

    marginal = mass.sum(axis=1)
    scores = special.ndtri(np.clip(marginal.cumsum() - marginal / 2, 1e-12, 1 - 1e-12))
    centred = np.repeat(scores - marginal @ scores, 3)
    source, free = mass.ravel() * centred, np.arange(mass.size) != mass.argmax()
    variance = source @ centred
    long_run_variance = (
        2 * source[free] @ spsolve(laplacian[free][:, free], source[free]) - variance
    )
    # The quoted values are approximate: a single chain estimates its ESS only to within 25%.
    assert 5_000_000 * variance / long_run_variance == pytest.approx(expected_ess, rel=0.25)


def test_mle(reference):
    assert reference.toll_mle(6) == pytest.approx(2199.1, abs=0.05)
    assert reference.toll_mle(10) == math.inf
    lam = np.arange(1, 8000, 0.1)
    for x in range(1, 10):
        maximizer = lam[np.argmax(reference.toll_log_likelihood(lam, x))]
        assert reference.toll_mle(x) == pytest.approx(maximizer, abs=0.1)


@pytest.mark.parametrize(
    ("function", "table"),
    [
        ("lda_metrics", [43, 5, 5, 40]),
        ("qda_metrics", [46, 1, 2, 44]),
        ("lda_loocv_metrics", [41, 6, 7, 39]),
        ("qda_loocv_metrics", [36, 11, 12, 34]),
    ],
)
@pytest.mark.parametrize("solution", ["mcmc_classifiers.py", "accepted/vectorised.py"])
def test_cars_with_either_convention(data_dir, solution, function, table):
    module = load_module(SOLUTIONS_DIRECTORY / solution)
    X, y = module.prepare_cars(pd.read_csv(data_dir / "Cars93.csv"))
    n11, n12, n21, n22 = table
    expected = (n12 + n21) / 93, (n11 / 48) / (n12 / 45), (n21 / 48) / (n22 / 45)
    assert getattr(module, function)(X, y, "USA") == pytest.approx(expected)


def test_pima_baseline(reference, data_dir):
    _, y = reference.prepare_pima(pd.read_csv(data_dir / "Pima.tr.csv"))
    assert reference.class_counts(y) == {"No": 132, "Yes": 68}
    assert reference.baseline_error(y) == pytest.approx(0.34)


@pytest.mark.parametrize(
    ("standardised", "best_ks", "error", "ratios"),
    [
        (False, [31], 0.24, [1.9412, 4.7143, 0.5546, 1]),
        (True, [35, 41], 0.22, [1.8333, 10.6765, 0.5246, 1]),
    ],
)
def test_pima_knn(reference, data_dir, standardised, best_ks, error, ratios):
    X, y = reference.prepare_pima(pd.read_csv(data_dir / "Pima.tr.csv"))
    X = reference.standardize_features(X) if standardised else X
    k_list = np.arange(1, 126, 2)
    metrics = reference.knn_loocv(k_list, X, y, "Yes")
    keys = ["best_k", "min_error", "lr_pos_min", "lr_pos_max", "lr_neg_min", "lr_neg_max"]
    expected = dict(zip(keys, [best_ks[0], error, *ratios], strict=True))
    assert reference.knn_summary(k_list, metrics) == pytest.approx(expected, abs=5e-5)
    assert list(k_list[np.isclose(metrics[:, 0], error)]) == best_ks
    assert list(k_list[np.isnan(metrics[:, 1])]) == list(range(117, 126, 2))
