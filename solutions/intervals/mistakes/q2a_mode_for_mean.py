"""A Gamma distribution is skewed, so its peak is not its mean. Which have you returned?"""


def gamma_poisson_posterior(y, a, b):
    a_post, b_post = a + np.sum(y), b + len(y)
    return a_post, b_post, (a_post - 1) / b_post
