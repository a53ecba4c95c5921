"""A session told for a stranger: `--detail chapter`."""
