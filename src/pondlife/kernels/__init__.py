"""The JIT decorator, vectors, bit logic and the GPU. Nothing else touches Numba's internals."""
