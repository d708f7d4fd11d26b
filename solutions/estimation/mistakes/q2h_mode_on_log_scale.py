"""A mode moves when you change variables. Is yours the peak over sigma, or over log sigma?"""


def flat_prior_mode(x, y):
    slope, intercept = np.polyfit(x, y, 1)
    return intercept, slope, np.std(y - intercept - slope * x, ddof=1)
