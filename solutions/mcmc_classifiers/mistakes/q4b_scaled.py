"""Do you measure distances on X as it is given?"""

_right = knn_loocv


def knn_loocv(k_list, X, y, positive):
    return _right(k_list, (X - X.mean()) / X.std(), y, positive)
