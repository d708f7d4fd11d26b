"""A sampler may propose a rate below 0 or above 1. What does your model return there?"""


def kof_model(k0, n0, k1, n1):
    def log_posterior(theta0, theta1):
        return stats.binom.logpmf([k0, k1], [n0, n1], [theta0, theta1]).sum()

    return log_posterior
