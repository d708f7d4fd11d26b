"""The scale is uncertain as well. Does each prediction use its own draw of it?"""

_predict = predict_height


def predict_height(new_weight, weights, draws, rng):
    return _predict(new_weight, weights, draws | {"scale": draws["scale"].mean()}, rng)
