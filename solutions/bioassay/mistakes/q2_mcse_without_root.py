"""How fast does the error of a mean shrink as the number of draws grows?"""


def mcse_mean(values):
    return np.std(values, ddof=1) / len(values)
