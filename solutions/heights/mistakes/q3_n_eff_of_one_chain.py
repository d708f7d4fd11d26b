"""Is your n_eff for one chain, or for all of them together?"""

_summary = fit_summary


def fit_summary(draws):
    summary = _summary(draws).assign(n_eff=[float(array_stats.ess(c[:1])) for c in draws.values()])
    return summary.assign(se_mean=summary["sd"] / np.sqrt(summary["n_eff"]))
