"""The shape counts goals and the rate counts games. Which have you added to which?"""


def gamma_poisson_posterior(y, a, b):
    a_post, b_post = a + len(y), b + np.sum(y)
    return a_post, b_post, a_post / b_post
