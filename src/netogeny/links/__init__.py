"""Which links are missing, and which rule finds them?"""
