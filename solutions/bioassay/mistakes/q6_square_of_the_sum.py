"""Do you square each weight and then add, or add and then square?"""


def s_eff(alpha, beta, data):
    return 1 / np.sum(normalized_importance_weights(alpha, beta, data)) ** 2
