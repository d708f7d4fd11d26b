"""Does `reg_param` only silence an error, or does it change the model?"""


def qda_metrics(X, y, positive):
    predicted = QuadraticDiscriminantAnalysis(reg_param=1e-3).fit(X, y).predict(X)
    return classifier_metrics(confusion_table(y, predicted, positive))
