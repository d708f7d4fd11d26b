"""A flat prior adds the same to the log density everywhere. Are the priors of q2e still there?"""


def flat_price_model(x, y):
    return price_model(x, y)
