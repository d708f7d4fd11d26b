"""Run the toll sampler, and check the invariants of its chains."""

import numpy as np
from answers import unpack_answer

from fairmark import Mismatch, as_array


def run_chain(sampler, x, n_steps, thin, step, lam_max, rng):
    """Call `sampler` with the other arguments, and return (lam, m) as arrays.

    Raise `Mismatch` unless both have `n_steps // thin` values, all within the prior's support.
    """
    lam, m = unpack_answer(sampler(x, n_steps, thin, step, lam_max, rng), "lam_draws", "m_draws")
    lam = as_array(lam, (n_steps // thin,), name="lam_draws")
    m = as_array(m, (n_steps // thin,), name="m_draws")
    if not np.isin(m, [8, 9, 10]).all():
        raise Mismatch("m_draws holds values other than 8, 9 and 10")
    if not np.all((lam > 0) & (lam <= lam_max)):
        raise Mismatch("lam_draws holds values outside the prior")
    return lam, m


def find_invalid_move(lam, m, step):
    """Describe a move of the unthinned chain (`lam`, `m`) that the proposal cannot make.

    `step` is the largest jump of lam. Return None if every move is valid.
    """
    lam_jumps, m_jumps = np.abs(np.diff(lam)), np.abs(np.diff(m))
    if np.any(lam_jumps > step * (1 + 1e-6)):
        return "lam moves by more than step in one transition"
    if np.any(m_jumps > 1):
        return "m moves between 8 and 10 in one transition"
    if np.any((lam_jumps > 0) != (m_jumps > 0)):
        return "one of lam and m moves alone, but they are accepted or rejected together"
    return None


def assert_moves_allowed(lam, m, step):
    """Assert that the unthinned chain (`lam`, `m`) has repeats, and moves valid for `step`."""
    if problem := find_invalid_move(lam, m, step):
        raise Mismatch(problem)
    moves = np.diff(lam) != 0
    if moves.all():
        raise Mismatch("no state is ever repeated, but a rejection repeats the state")
    if not moves.any():
        raise Mismatch("the chain never moves")
    if np.all(lam == lam.round()):
        raise Mismatch("lam takes only whole values, but its proposal is continuous")
