"""Do your rows follow `k_list` when it is not in increasing order?"""

_right = knn_loocv


def knn_loocv(k_list, X, y, positive):
    return _right(np.sort(k_list), X, y, positive)
