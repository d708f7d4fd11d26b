"""Do you take the absolute value before or after adding up?"""


def constant_error(heights, draws):
    return abs(np.sum(heights - draws["location"].mean()))
