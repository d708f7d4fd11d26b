"""Is your rhat a ratio of variances, or a ratio of standard deviations?"""

_summary = fit_summary


def fit_summary(draws):
    summary = _summary(draws)
    return summary.assign(rhat=summary["rhat"] ** 2)
