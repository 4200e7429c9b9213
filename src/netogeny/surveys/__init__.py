"""How do many networks differ from one another?"""
