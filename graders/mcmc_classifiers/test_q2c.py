"""q2c. The sampler: where its chain goes, and how it moves."""

from functools import partial

import numpy as np
from chains import assert_moves_allowed, find_invalid_move, run_chain
from transitions import EVENT_NAMES, compute_move_z_scores, compute_repeat_z_score

from fairmark import Mismatch, assert_estimate, check


@check(points=1)
def test_lengths(student, rng):
    """toll_mcmc returns n_steps // thin states, all inside the prior"""
    for n_steps, thin in [(12, 1), (60, 10), (47, 5)]:
        run_chain(student.toll_mcmc, 4, n_steps, thin, 1500, 2500, rng)


@check(points=1)
def test_moves(student, rng):
    """Every transition is a repeat, or a move that the proposal can make"""
    assert_moves_allowed(*run_chain(student.toll_mcmc, 3, 300, 1, 800, 10_000, rng), step=800)


@check(points=2)
def test_posterior(student):
    """For x = 2, a chain gives the exact P(m = 8), P(m = 9), P(m = 10) and mean of lam"""

    def summarize_chain(rng):
        lam, m = run_chain(student.toll_mcmc, 2, 4000, 2, 1000, 10_000, rng)
        return [np.mean(m == 8), np.mean(m == 9), np.mean(m == 10), lam.mean()]

    names = ["P(m = 8)", "P(m = 9)", "P(m = 10)", "the mean of lam"]
    standard_errors = [0.017, 0.012, 0.011, 27]  # the sd over 300 reference runs, rounded up
    assert_estimate(
        summarize_chain, [0.5826, 0.2809, 0.1365, 826.1], se=standard_errors, name=names
    )


@check(points=2, hidden=True)
def test_start_and_thinning(student, rng):
    """The chain starts at lam = 240 x, m = 8, with no burn-in, and keeps one state in thin"""
    for x in range(1, 9):
        step = 4000 if x < 5 else 300
        lam, m = run_chain(student.toll_mcmc, x, 4, 1, step, 9000, rng)
        if find_invalid_move([240 * x, lam[0]], [8, m[0]], step):
            raise Mismatch("the first state is neither the start nor one transition from it")

    x, step, lam_max = int(rng.integers(3, 7)), rng.uniform(1500, 2500), rng.uniform(5000, 9000)

    def score_repeats(rng):
        lam, m = run_chain(student.toll_mcmc, x, 1200, 3, step, lam_max, rng)
        return compute_repeat_z_score(lam, m, x, 3, step, lam_max)

    assert_estimate(score_repeats, 0, se=1, name="the number of repeats in a thinned chain")


@check(points=3, hidden=True)
def test_kernel(student, rng):
    """Each kind of move is made as often as the set proposal and acceptance rule imply"""

    def score_moves(x, step, lam_max, rng):
        lam, m = run_chain(student.toll_mcmc, x, 3500, 1, step, lam_max, rng)
        assert_moves_allowed(lam, m, step)
        return compute_move_z_scores(lam, m, x, step, lam_max)

    # Many proposals fall below zero in the first setting, and above lam_max in the second.
    light_traffic = 1, rng.uniform(700, 1000), rng.uniform(12_000, 20_000)
    heavy_traffic = int(rng.integers(7, 9)), rng.uniform(1200, 1600), rng.uniform(4000, 5000)
    for setting in [light_traffic, heavy_traffic]:
        assert_estimate(
            partial(score_moves, *setting), np.zeros(len(EVENT_NAMES)), se=1, name=EVENT_NAMES
        )
