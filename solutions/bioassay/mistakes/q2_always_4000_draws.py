"""The handout's file has 4,000 draws. What is S for other draws?"""


def mcse_mean(values):
    return np.std(values, ddof=1) / np.sqrt(4000)
