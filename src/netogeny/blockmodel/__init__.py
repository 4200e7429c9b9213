"""The nested degree-corrected block model, fitted by minimum description length."""
