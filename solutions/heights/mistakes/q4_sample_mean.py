"""Does your prediction come from the draws, or from the heights themselves?"""


def constant_error(heights, draws):
    return np.sum(np.abs(heights - np.mean(heights)))
