"""Is that how often the commonest label is wrong, or how often it is right?"""


def baseline_error(y):
    return y.value_counts(normalize=True).max()
