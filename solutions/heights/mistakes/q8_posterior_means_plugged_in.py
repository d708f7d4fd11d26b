"""The parameters are uncertain too. Does each prediction use its own draw of them?"""

_predict = predict_height


def predict_height(new_weight, weights, draws, rng):
    means = {name: np.full(chains.shape, chains.mean()) for name, chains in draws.items()}
    return _predict(new_weight, weights, means, rng)
