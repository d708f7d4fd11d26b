"""For a logit of 40, p rounds to exactly 1. Can you get log(1 - p) without computing p?"""


def log_importance_weights(alpha, beta, data):
    x, n, y = data[["x", "n", "y"]].to_numpy().T
    p = special.expit(alpha[:, None] + beta[:, None] * x)
    return np.sum(special.xlogy(y, p) + special.xlogy(n - y, 1 - p), axis=1)
