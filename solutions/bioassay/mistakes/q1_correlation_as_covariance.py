"""A correlation has no units and a covariance does. How do you get from one to the other?"""


def prior_parameters(sd_alpha=2.0, sd_beta=10.0, corr=0.6):
    return np.array([0.0, 10.0]), np.array([[sd_alpha**2, corr], [corr, sd_beta**2]])
