"""The deep hunt: small symmetric soups, steered by what they give."""
