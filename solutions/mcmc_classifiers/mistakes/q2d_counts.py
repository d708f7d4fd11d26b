"""Are your three numbers probabilities?"""


def marginal_m(m_draws):
    return np.array([np.sum(m_draws == m) for m in (8, 9, 10)])
