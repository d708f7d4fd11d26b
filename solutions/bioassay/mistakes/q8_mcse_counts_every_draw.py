"""Are S unequally weighted draws worth S independent ones?"""

_mcse = posterior_mean_mcse


def posterior_mean_mcse(alpha, beta, data):
    return np.array(_mcse(alpha, beta, data)) * np.sqrt(s_eff(alpha, beta, data) / len(alpha))
