"""Model 2 has three parameters. How many priors does your model have?"""

_model = weight_model


def weight_model(heights, weights):
    model = _model(heights, weights)
    return lambda **point: model(**point) + ((point["weight_coeff"] - 7) / 10) ** 2 / 2
