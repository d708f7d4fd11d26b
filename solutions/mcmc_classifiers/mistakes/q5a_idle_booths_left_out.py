"""What do the m - x booths that saw nothing add to the log likelihood?"""


def toll_log_likelihood(lam, x, m=10):
    return x * np.log(1 - np.exp(-lam / (240 * m)))
