"""Could a busy booth have seen more than one vehicle?"""


def toll_mle(x, m=10):
    return math.inf if x == m else 240 * x
