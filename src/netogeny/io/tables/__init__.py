"""Tables, read in two steps: `cells` cuts the text, and the other modules give columns roles."""
