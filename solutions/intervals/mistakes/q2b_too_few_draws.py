"""How many draws does the handout ask for, and how many do you return?"""


def sample_goals(y, a, b, rng):
    return {"lam": rng.gamma(a + np.sum(y), 1 / (b + len(y)), size=1000)}
