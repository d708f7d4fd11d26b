"""Chains that drift together agree with each other. What does splitting them in half reveal?"""

_summary = fit_summary


def fit_summary(draws):
    rhats = [float(array_stats.rhat(chains, method="identity")) for chains in draws.values()]
    return _summary(draws).assign(rhat=rhats)
