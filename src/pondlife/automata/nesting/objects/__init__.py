"""How nesting cells fare alone: a tracer that keeps to kernels."""
