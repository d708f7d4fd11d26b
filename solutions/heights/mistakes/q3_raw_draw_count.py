"""Successive draws are correlated. Are 4,000 of them worth 4,000 independent ones?"""

_summary = fit_summary


def fit_summary(draws):
    summary = _summary(draws).assign(n_eff=[chains.size for chains in draws.values()])
    return summary.assign(se_mean=summary["sd"] / np.sqrt(summary["n_eff"]))
