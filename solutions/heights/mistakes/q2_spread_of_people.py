"""Are your location draws as spread out as the people, or as the uncertainty about their mean?"""


def sample_heights(heights, rng):
    mean, sd = describe_heights(heights)
    scale = sd * np.sqrt((len(heights) - 1) / rng.chisquare(len(heights) - 2, (4, 1000)))
    return {"location": rng.normal(mean, scale), "scale": scale}
