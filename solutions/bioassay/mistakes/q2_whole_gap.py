"""The two order statistics lie one standard error either side of the quantile. How many standard
errors apart are they?
"""

_half_gap = mcse_quantile


def mcse_quantile(values, p):
    return 2 * _half_gap(values, p)
