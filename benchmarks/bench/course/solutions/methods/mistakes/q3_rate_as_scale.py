"""Does NumPy's exponential take a rate or a scale?"""


def expected_maximum(n, rate, repeats, rng):
    return float(rng.exponential(rate, size=(repeats, n)).max(axis=1).mean())
