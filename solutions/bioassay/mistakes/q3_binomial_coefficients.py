"""Your log weights are all off by one constant. Which factor of the binomial does the handout
leave out?
"""

_log_weights = log_importance_weights


def log_importance_weights(alpha, beta, data):
    return _log_weights(alpha, beta, data) + np.log(special.comb(data["n"], data["y"])).sum()
