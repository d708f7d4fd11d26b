"""Are you normalising the weights, or their logarithms?"""


def normalized_importance_weights(alpha, beta, data):
    log_weights = log_importance_weights(alpha, beta, data)
    return log_weights / log_weights.sum()
