"""Which groups, motifs and likenesses does a network have beyond chance?"""
