"""How large, clustered and spread out is a network?"""
