"""One process of growth whose ingredients can each be switched off."""
