"""Finding and naming objects. Import from the modules, which load only what they need."""
