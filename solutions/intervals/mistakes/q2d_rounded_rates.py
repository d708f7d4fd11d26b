"""Even if lam were known, a game's score would be random. Where do you simulate the game?"""


def predict_goals(lam_draws, rng):
    return np.round(lam_draws)
