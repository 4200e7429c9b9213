"""The contest of power laws and their rivals, from which the scale-free verdict is read."""
