"""Which named model could have made this network?"""
