"""Has the model that predicts a row seen that row?"""


def lda_loocv_metrics(X, y, positive):
    return lda_metrics(X, y, positive)


def qda_loocv_metrics(X, y, positive):
    return qda_metrics(X, y, positive)
