"""Growing a real network onward by the rule fitted to its history."""
