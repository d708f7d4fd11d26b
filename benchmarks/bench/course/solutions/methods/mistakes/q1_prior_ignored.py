"""Where do a and b enter your posterior?"""


def beta_posterior(a, b, successes, n):
    share = successes / n
    return share, share * (1 - share) / n
