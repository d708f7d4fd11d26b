"""Does the sd that you standardise by divide by n or by n - 1?"""


def standardize(values):
    return (values - np.mean(values)) / np.std(values)
