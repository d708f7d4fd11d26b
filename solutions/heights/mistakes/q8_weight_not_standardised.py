"""The new weight is in kg. On what scale does the model expect it?"""


def predict_height(new_weight, weights, draws, rng):
    mean = draws["location"] + draws["weight_coeff"] * new_weight
    return rng.normal(mean, draws["scale"]).ravel()
