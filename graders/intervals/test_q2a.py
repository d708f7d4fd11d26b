"""q2a. The exact posterior."""

from hidden_problems import generate_goals_problem
from hypothesis import given, settings
from random_data import build_seeded_strategy
from worked_example import GOALS, GOALS_PRIOR

from fairmark import assert_close, check


@check(points=1)
def test_example(student):
    """gamma_poisson_posterior matches the worked example, also when updated in two steps"""
    assert_close(student.gamma_poisson_posterior(GOALS, *GOALS_PRIOR), (20, 5.25, 20 / 5.25))
    # Gamma(12, 2.25) is the posterior after the first two games.
    assert_close(student.gamma_poisson_posterior(GOALS[2:], 12, 2.25), (20, 5.25, 20 / 5.25))


@check(points=1, hidden=True)
@settings(max_examples=4)
@given(case=build_seeded_strategy(generate_goals_problem))
def test_fresh(student, reference, case):
    """gamma_poisson_posterior is right for other games and other priors"""
    assert_close(student.gamma_poisson_posterior(*case), reference.gamma_poisson_posterior(*case))
