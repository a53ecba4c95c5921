"""The two front ends: a prompt and a pipe."""
