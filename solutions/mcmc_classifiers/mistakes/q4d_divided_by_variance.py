"""What is the standard deviation of each of your columns afterwards?"""


def standardize_features(X):
    return (X - X.mean()) / X.var()
