"""Which nodes may be one listed twice, or two under one name?"""
