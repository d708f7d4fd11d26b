"""What is the posterior density of a negative scale?"""

_model = height_model


def height_model(heights):
    log_posterior = _model(heights)
    return lambda location, scale: log_posterior(location, abs(scale))
