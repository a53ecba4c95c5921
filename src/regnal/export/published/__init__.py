"""The pages and the record together, without anything private, cut or undone."""
