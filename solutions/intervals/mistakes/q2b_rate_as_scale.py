"""SciPy's Gamma takes a scale, and b is a rate. How are the two related?"""


def goals_model(y, a, b):
    shape, rate = a + np.sum(y), 1 / b + len(y)
    return lambda lam: (shape - 1) * np.log(lam) - rate * lam if lam > 0 else -np.inf
