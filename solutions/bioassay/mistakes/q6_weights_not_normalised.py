"""The weights must sum to one before you square them. Do yours?"""


def s_eff(alpha, beta, data):
    return 1 / np.sum(np.exp(log_importance_weights(alpha, beta, data)) ** 2)
