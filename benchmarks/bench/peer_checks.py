"""The twelve checks of course/graders/methods, with the same calls, as plain test functions.

otter, nbgrader and pytest all get these. A parameter is the submission's global of that name. There
are two for each question, in order, and the second is hidden.
"""


def test_flat_prior(np, beta_posterior):
    assert np.allclose(beta_posterior(1, 1, 2, 8), (0.3, 0.21 / 11))


def test_other_prior(np, beta_posterior):
    assert np.allclose(beta_posterior(3, 7, 7, 30), (0.25, 0.1875 / 41))


def test_five_values(np, coverage):
    assert abs(coverage(5, 0.95, 20_000, np.random.default_rng(1)) - 0.95) < 0.01


def test_other_level(np, coverage):
    assert abs(coverage(4, 0.8, 20_000, np.random.default_rng(2)) - 0.8) < 0.015


def test_five_times(np, expected_maximum):
    assert abs(expected_maximum(5, 2, 20_000, np.random.default_rng(3)) - 1.1417) < 0.025


def test_other_rate(np, expected_maximum):
    assert abs(expected_maximum(8, 0.4, 20_000, np.random.default_rng(4)) - 6.7946) < 0.12


def test_midpoint(np, lda_probabilities):
    x, y = np.array([[-2.0], [-1], [0], [0], [2]]), np.array([0, 0, 0, 1, 1])
    assert np.allclose(lda_probabilities(x, y, np.zeros((1, 1))), 0.4)


def test_lda_on_other_data(np, lda_probabilities):
    rng = np.random.default_rng(5)
    y = (rng.random(200) < 0.3).astype(int)
    x, new = rng.normal(size=(200, 4)) + y[:, None], rng.normal(0.5, size=(100, 4))
    means = np.array([x[y == 0].mean(axis=0), x[y == 1].mean(axis=0)])
    slope = np.linalg.solve(np.cov((x - means[y]).T, ddof=1), means[1] - means[0])
    odds = np.exp((new - means.mean(axis=0)) @ slope) * y.mean() / (1 - y.mean())
    assert np.allclose(lda_probabilities(x, y, new), odds / (1 + odds), atol=0.01)


def test_outvoted(np, knn_predict):
    x, y = np.array([[0.0], [1], [2], [9]]), np.array([0, 1, 1, 0])
    assert list(knn_predict(x, y, np.zeros((1, 1)), 3)) == [1]


def test_knn_on_other_data(np, knn_predict):
    rng = np.random.default_rng(6)
    y = (rng.random(200) < 0.3).astype(int)
    x, new = rng.normal(size=(200, 4)) + y[:, None], rng.normal(0.5, size=(100, 4))
    nearest = np.linalg.norm(new[:, None] - x, axis=2).argsort(axis=1)[:, :7]
    assert np.array_equal(knn_predict(x, y, new, 7), y[nearest].mean(axis=1) > 0.5)


def test_shape_three(np, metropolis):
    draws = metropolis(3, 4, 5000, np.random.default_rng(7))
    assert len(draws) == 5000
    assert np.allclose([np.mean(draws), np.std(draws)], [3, 3**0.5], atol=0.35)


def test_other_shape(np, metropolis):
    draws = metropolis(4, 4.5, 5000, np.random.default_rng(8))
    assert len(draws) == 5000
    assert np.allclose([np.mean(draws), np.std(draws)], [4, 2], atol=0.35)
