"""A campaign as a whole: its data and its journal, kept in step."""
