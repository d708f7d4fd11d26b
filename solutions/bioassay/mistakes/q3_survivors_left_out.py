"""The animals that survived are evidence too. Where are they in your likelihood?"""


def log_importance_weights(alpha, beta, data):
    x, y = data[["x", "y"]].to_numpy().T
    return special.log_expit(alpha[:, None] + beta[:, None] * x) @ y
