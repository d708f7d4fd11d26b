"""A small slope can still be a certain one. Does its HDI reach zero?"""

q2g_choice = "unclear"
