"""A log posterior has two parts. Where do a and b enter yours?"""


def goals_model(y, a, b):
    total = np.sum(y)
    return lambda lam: total * np.log(lam) - len(y) * lam if lam > 0 else -np.inf
