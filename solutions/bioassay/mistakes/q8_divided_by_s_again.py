"""The weights already sum to one. Should the weighted sum be divided by S as well?"""


def posterior_mean(alpha, beta, data):
    weights = normalized_importance_weights(alpha, beta, data)
    return np.mean(weights * alpha), np.mean(weights * beta)
