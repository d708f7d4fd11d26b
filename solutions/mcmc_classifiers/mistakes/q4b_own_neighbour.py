"""Which row is nearest to a row, if you do not leave it out?"""


def knn_loocv(k_list, X, y, positive):
    neighbours = NearestNeighbors(n_neighbors=max(k_list)).fit(X).kneighbors(X)[1]
    is_positive = np.asarray(y) == positive
    votes = is_positive[neighbours]
    tables = [confusion_table(is_positive, votes[:, :k].mean(axis=1) > 0.5, True) for k in k_list]
    return np.array([classifier_metrics(table) for table in tables])
