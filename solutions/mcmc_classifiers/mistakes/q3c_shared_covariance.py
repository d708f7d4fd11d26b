"""Does each class get its own covariance matrix?"""


def qda_metrics(X, y, positive):
    return lda_metrics(X, y, positive)
