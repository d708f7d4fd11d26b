"""Can the digit in the place of the MCSE's first non-zero digit be trusted?"""


def report(value, mcse):
    return f"{value:.{max(-int(np.floor(np.log10(mcse))), 0)}f}"
