"""Are the two classes equally common?"""


def lda_probabilities(x, y, new):
    return LinearDiscriminantAnalysis(priors=[0.5, 0.5]).fit(x, y).predict_proba(new)[:, 1]
