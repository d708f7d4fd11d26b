"""Which logarithm does the handout mean?"""


def prepare_cars(raw):
    return np.log10(raw[CAR_FEATURES]), raw["Origin"]
