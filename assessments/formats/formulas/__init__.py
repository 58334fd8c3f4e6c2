"""Other platforms' formulas, rewritten as question expressions that mean the same."""
