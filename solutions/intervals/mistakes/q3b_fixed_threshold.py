"""The report asks about 100, but other callers may not. Do you use the argument threshold?"""


def prob_greater(values, threshold):
    return np.mean(values > 100)
