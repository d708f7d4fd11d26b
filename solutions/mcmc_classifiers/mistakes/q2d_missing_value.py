"""What do you return when one of 8, 9 and 10 was never drawn?"""


def marginal_m(m_draws):
    return np.unique(m_draws, return_counts=True)[1] / len(m_draws)
