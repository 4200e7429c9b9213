"""Does it have groups, or only local links?"""
