"""`nanmax` skips nan. Does it skip inf?"""

_right = knn_summary


def knn_summary(k_list, metrics):
    largest = np.nanmax(metrics, axis=0)
    return _right(k_list, metrics) | {"lr_pos_max": largest[1], "lr_neg_max": largest[2]}
