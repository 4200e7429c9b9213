"""How easily is a node found by a searcher who sees only its neighbours?"""
