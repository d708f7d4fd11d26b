"""In how many ways can x of the m booths be the busy ones?"""


def toll_likelihood(x, lam, m):
    p = 1 - math.exp(-lam / (240 * m))
    return p**x * (1 - p) ** (m - x)
