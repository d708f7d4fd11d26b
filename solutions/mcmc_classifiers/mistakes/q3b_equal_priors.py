"""If one class is twice as common as the other, does your classifier know?"""


def lda_metrics(X, y, positive):
    predicted = LinearDiscriminantAnalysis(priors=[0.5, 0.5]).fit(X, y).predict(X)
    return classifier_metrics(confusion_table(y, predicted, positive))
