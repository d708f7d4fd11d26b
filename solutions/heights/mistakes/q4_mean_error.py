"""Does the handout ask for the average error or the total?"""


def constant_error(heights, draws):
    return np.mean(np.abs(heights - draws["location"].mean()))
