"""An MCSE has the units of the draws. Does yours, or does it have their square?"""


def mcse_mean(values):
    return np.var(values, ddof=1) / np.sqrt(len(values))
