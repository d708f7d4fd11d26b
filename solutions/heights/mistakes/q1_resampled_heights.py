"""Can your simulation give a height that nobody in the data has? A normal distribution can."""


def simulate_heights(heights, size, rng):
    return rng.choice(heights, size)
