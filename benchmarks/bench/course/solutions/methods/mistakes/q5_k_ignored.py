"""How many neighbours vote?"""


def knn_predict(x, y, new, k):
    return KNeighborsClassifier(1).fit(x, y).predict(new)
