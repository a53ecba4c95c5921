"""Scripts that keep the example, the manual and the figures current."""
