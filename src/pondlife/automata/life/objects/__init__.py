"""The quick tracer of two-state counting rules, which works on tiles and proves what an object needs."""
