"""Should the parameters be the rows of the table or its columns?"""

_summary = fit_summary


def fit_summary(draws):
    return _summary(draws).T
