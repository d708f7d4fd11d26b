"""When several K tie and `k_list` is not sorted, is the first of them the smallest?"""

_right = knn_summary


def knn_summary(k_list, metrics):
    return _right(k_list, metrics) | {"best_k": k_list[np.argmin(metrics[:, 0])]}
