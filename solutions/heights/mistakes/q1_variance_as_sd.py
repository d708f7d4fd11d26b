"""Does rng.normal take a variance or a standard deviation?"""


def simulate_heights(heights, size, rng):
    mean, sd = describe_heights(heights)
    return rng.normal(mean, sd**2, size)
