"""The draws are shaped (chains, draws). Does your mean use every chain?"""


def constant_error(heights, draws):
    return np.sum(np.abs(heights - draws["location"][0].mean()))
