"""What are the units of weight_coeff?"""


def cm_per_kg(weights, draws):
    return draws["weight_coeff"].mean()
