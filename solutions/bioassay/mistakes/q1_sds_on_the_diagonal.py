"""What goes on the diagonal of a covariance matrix: standard deviations or variances?"""


def prior_parameters(sd_alpha=2.0, sd_beta=10.0, corr=0.6):
    covariance = corr * sd_alpha * sd_beta
    return np.array([0.0, 10.0]), np.array([[sd_alpha, covariance], [covariance, sd_beta]])
