"""People: their offices, ties and fates, and who follows a leader."""
