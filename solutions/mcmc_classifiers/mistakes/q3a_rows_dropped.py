"""Does a car need to go because a column that you do not use has a missing value?"""

_right = prepare_cars


def prepare_cars(raw):
    return _right(raw.dropna())
