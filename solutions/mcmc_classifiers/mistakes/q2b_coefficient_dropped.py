"""Is the binomial coefficient a constant when m is one of the unknowns?"""

_right = toll_log_posterior


def toll_log_posterior(lam, m, x, lam_max):
    return _right(lam, m, x, lam_max) - math.log(math.comb(max(m, x), x))
