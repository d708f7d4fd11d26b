"""In floating point exp(-2000) is 0. What can you subtract from every log weight first?"""


def normalized_importance_weights(alpha, beta, data):
    weights = np.exp(log_importance_weights(alpha, beta, data))
    return weights / weights.sum()
