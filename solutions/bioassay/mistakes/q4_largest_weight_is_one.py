"""Your largest weight is 1. What should their sum be?"""


def normalized_importance_weights(alpha, beta, data):
    log_weights = log_importance_weights(alpha, beta, data)
    return np.exp(log_weights - log_weights.max())
