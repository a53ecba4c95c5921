"""The player's words: cleaning, matching, privacy and layout."""
