"""q2b. The same posterior by sampling."""

from hidden_problems import build_goals_posterior, generate_goals_problem
from posteriors import compute_gamma_logpdf, make_points, restrict_to_positive
from scipy import stats
from worked_example import GOALS, GOALS_PRIOR

from fairmark import assert_draws, assert_model, check

POSTERIOR = stats.gamma(20, scale=1 / 5.25)


def compute_log_posterior(lam):
    """Return the log density of `POSTERIOR` at `lam`, up to a constant."""
    return restrict_to_positive(lam, compute_gamma_logpdf(lam, 20, 5.25))


@check(points=1)
def test_model_example(student):
    """goals_model matches the five games' posterior, and is -inf for a negative rate"""
    model = student.goals_model(GOALS, *GOALS_PRIOR)
    assert_model(model, compute_log_posterior, make_points(lam=[3, 4, 0.5, 9, -1]))


@check(points=2, hidden=True)
def test_model_fresh(student, rng):
    """goals_model is right for other games and other priors"""
    for case in [generate_goals_problem(rng), generate_goals_problem(rng)]:
        rates = make_points(lam=[0.1, *rng.uniform(0.5, 10, 4), 24])
        assert_model(student.goals_model(*case), build_goals_posterior(*case), rates)


@check(points=1)
def test_draws_example(student):
    """sample_goals draws from the five games' posterior"""
    assert_draws(lambda rng: student.sample_goals(GOALS, *GOALS_PRIOR, rng), {"lam": POSTERIOR})


@check(points=2, hidden=True, needs=test_draws_example)
def test_draws_fresh(student, rng):
    """sample_goals draws from the posterior for other games and another prior"""
    # With so few goals, a shape that is off by one shifts the posterior by a third of its sd.
    y = rng.multinomial(rng.integers(7, 10), [1 / 3] * 3)
    a, b = rng.uniform(1.5, 2.5), rng.uniform(1.7, 2.2)
    posterior = {"lam": stats.gamma(a + y.sum(), scale=1 / (b + len(y)))}
    assert_draws(lambda rng: student.sample_goals(y, a, b, rng), posterior)
