"""From an accepted instruction to joint targets."""
