"""Is the scale known, or should its draws vary as the location's do?"""


def sample_heights(heights, rng):
    mean, sd = describe_heights(heights)
    location = rng.normal(mean, sd / np.sqrt(len(heights)), (4, 1000))
    return {"location": location, "scale": np.full((4, 1000), sd)}
