"""Which error rate tells you about cars that the model has not seen?"""

q3d_choice = "qda"
