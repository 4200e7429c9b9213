"""What happens when nodes fail, or something spreads?"""
