"""The prior pulls every interval towards zero. For which true mean does that help?"""

q1e_choice = {"mu=0": "under", "mu=1": "over"}
