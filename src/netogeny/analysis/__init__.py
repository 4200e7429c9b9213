"""What kind of network is this? Every question at once, as the sections of `analyze`."""
