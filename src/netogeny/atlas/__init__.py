"""Which real networks does this one resemble?"""
