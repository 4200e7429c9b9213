"""What do the weights and signs of the edges add?"""
