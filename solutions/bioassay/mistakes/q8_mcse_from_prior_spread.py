"""The MCSE needs the posterior variance. Is the unweighted variance of the draws that?"""


def posterior_mean_mcse(alpha, beta, data):
    return np.std([alpha, beta], axis=1) / np.sqrt(s_eff(alpha, beta, data))
