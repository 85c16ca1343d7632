"""What random soups do in a rule: whether they settle, how slowly, and whether they give gliders."""
