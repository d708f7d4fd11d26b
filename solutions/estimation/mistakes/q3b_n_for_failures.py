"""Of n answers, k are "true". How many factors of 1 - theta does that leave?"""


def kof_model(k0, n0, k1, n1):
    def log_posterior(theta0, theta1):
        return stats.beta.logpdf([theta0, theta1], [k0 + 1, k1 + 1], [n0 + 1, n1 + 1]).sum()

    return log_posterior
