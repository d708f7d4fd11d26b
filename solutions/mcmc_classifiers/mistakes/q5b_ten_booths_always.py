"""Does your estimate use the argument m?"""

_right = toll_mle


def toll_mle(x, m=10):
    return _right(x)
