"""The CUDA backend, for finite worlds."""
