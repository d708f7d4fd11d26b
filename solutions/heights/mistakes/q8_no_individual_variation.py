"""Do you predict one person's height, or the average height of people of that weight?"""

_predict = predict_height


def predict_height(new_weight, weights, draws, rng):
    return _predict(new_weight, weights, draws | {"scale": 0 * draws["scale"]}, rng)
