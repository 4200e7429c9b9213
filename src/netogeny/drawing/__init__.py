"""What does a network look like?"""
