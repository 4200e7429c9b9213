"""How did a network grow, and by what rule?"""
