"""Before you see x, are 8, 9 and 10 booths equally likely?"""

_right = toll_log_posterior


def toll_log_posterior(lam, m, x, lam_max):
    return _right(lam, m, x, lam_max) - math.log(M_PRIOR.get(m, 1))
