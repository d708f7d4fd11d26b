"""When the draws are skewed, are the 5% and the 95% quantile equally well determined?"""

_summarize = summarize


def summarize(values):
    return _summarize(values) | {"mcse_q95": mcse_quantile(values, 0.05)}
