"""Does str(round(...)) always show the number of decimals that you rounded to?"""


def report(value, mcse):
    return str(round(value, max(-int(np.floor(np.log10(mcse))) - 1, 0)))
