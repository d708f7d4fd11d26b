"""Is logistic(alpha + beta x) the chance of dying or of surviving? Check the signs."""

_log_weights = log_importance_weights


def log_importance_weights(alpha, beta, data):
    return _log_weights(-alpha, -beta, data)
