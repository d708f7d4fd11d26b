"""Ten equal weights should give 10. What does your formula give?"""


def s_eff(alpha, beta, data):
    return np.sum(normalized_importance_weights(alpha, beta, data) ** 2)
