"""Does your quantile function take a share, such as 0.05, or a percentage, such as 5?"""

_summarize = summarize


def summarize(values):
    q5, q95 = np.percentile(values, [0.05, 0.95])
    return _summarize(values) | {"q5": q5, "q95": q95}
