"""Text as columns that stay in the bytes of their file: cut, numbered and joined by kernels."""
