"""Is 0/0 the same as a positive number over 0?"""

_right = classifier_metrics


def classifier_metrics(table):
    return tuple(np.inf if np.isnan(value) else value for value in _right(table))
