"""You sample log(lam), and the model is a density for lam. What does a change of variables add?"""


def sample_goals(y, a, b, rng):
    model = goals_model(y, a, b)
    log_lam = np.linspace(-4, 4, 8001)
    density = np.exp([model(lam) - model(np.mean(y) + 0.5) for lam in np.exp(log_lam)])
    return {"lam": np.exp(rng.choice(log_lam, size=8000, p=density / density.sum()))}
