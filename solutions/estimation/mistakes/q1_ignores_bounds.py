"""The posterior is zero outside the prior's range. Can your answer land there?"""


def map_uniform(k, n, low, high):
    return k / n
