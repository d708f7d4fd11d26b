"""The mean of delta is not zero, but the question is about its interval. Where does that end?"""

q3c_choice = "excludes zero"
