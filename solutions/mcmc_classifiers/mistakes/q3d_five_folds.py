"""How many rows does each of your folds leave out?"""


def qda_loocv_metrics(X, y, positive):
    predicted = cross_val_predict(QuadraticDiscriminantAnalysis(tol=1e-12), X, y, cv=5)
    return classifier_metrics(confusion_table(y, predicted, positive))
