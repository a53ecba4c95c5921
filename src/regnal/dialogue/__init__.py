"""A line in; rows to show and the next question out."""
