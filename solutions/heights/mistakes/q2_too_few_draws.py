"""How many draws does the handout ask for, over all chains?"""


def sample_heights(heights, rng):
    mean, sd = describe_heights(heights)
    scale = sd * np.sqrt((len(heights) - 1) / rng.chisquare(len(heights) - 2, 1000))
    return {"location": rng.normal(mean, scale / np.sqrt(len(heights))), "scale": scale}
