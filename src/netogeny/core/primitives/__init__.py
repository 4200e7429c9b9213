"""What kernels are built from: processor instructions, random draws and disjoint sets."""
