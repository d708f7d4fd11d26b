"""weight_coeff is in cm per sd, and one sd is several kg. Is the slope per kg larger or smaller?"""


def cm_per_kg(weights, draws):
    return draws["weight_coeff"].mean() * np.std(weights, ddof=1)
