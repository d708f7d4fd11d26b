"""Is the sd here the same one that standardised the weights, with divisor n - 1?"""


def cm_per_kg(weights, draws):
    return draws["weight_coeff"].mean() / np.std(weights)
