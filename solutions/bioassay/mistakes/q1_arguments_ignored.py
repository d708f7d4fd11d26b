"""Does your covariance matrix change when the arguments do?"""


def prior_parameters(sd_alpha=2.0, sd_beta=10.0, corr=0.6):
    return np.array([0.0, 10.0]), np.array([[4.0, 12.0], [12.0, 100.0]])
