"""Regression tables divide the squared residuals by n - 2. Does that maximise the likelihood?"""


def fit_mle(x, y):
    slope, intercept = np.polyfit(x, y, 1)
    return intercept, slope, np.std(y - intercept - slope * x, ddof=2)
