"""Your predictions vary too little. Do they carry the uncertainty about lam?"""


def predict_goals(lam_draws, rng):
    return rng.poisson(np.mean(lam_draws), size=len(lam_draws))
