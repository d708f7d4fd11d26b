"""The plain average of draws from the prior estimates the prior mean. Where do the data come in?"""


def posterior_mean(alpha, beta, data):
    return np.mean(alpha), np.mean(beta)
