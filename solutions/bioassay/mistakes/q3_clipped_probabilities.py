"""Clipping p avoids log(0), but is log p then still right for a logit of -100?"""


def log_importance_weights(alpha, beta, data):
    x, n, y = data[["x", "n", "y"]].to_numpy().T
    p = np.clip(special.expit(alpha[:, None] + beta[:, None] * x), 1e-12, 1 - 1e-12)
    return np.log(p) @ y + np.log(1 - p) @ (n - y)
