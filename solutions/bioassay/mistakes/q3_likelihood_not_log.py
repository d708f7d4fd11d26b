"""Is your answer on the log scale?"""

_log_weights = log_importance_weights


def log_importance_weights(alpha, beta, data):
    return np.exp(_log_weights(alpha, beta, data))
