"""Which sample size belongs under the square root in se_mean?"""

_summary = fit_summary


def fit_summary(draws):
    summary = _summary(draws)
    return summary.assign(se_mean=summary["sd"] / np.sqrt([c.size for c in draws.values()]))
