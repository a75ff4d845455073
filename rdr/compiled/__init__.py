"""What the Numba kernels are built from: the compiler's settings, hashing, tables and vector arithmetic."""
