"""What is the prior density of a rate above lam_max?"""

_right = toll_log_posterior


def toll_log_posterior(lam, m, x, lam_max):
    return _right(lam, m, x, math.inf)
