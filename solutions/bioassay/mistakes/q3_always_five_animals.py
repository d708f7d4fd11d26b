"""Does every experiment have five animals in each group?"""

_log_weights = log_importance_weights


def log_importance_weights(alpha, beta, data):
    return _log_weights(alpha, beta, data.assign(n=5))
